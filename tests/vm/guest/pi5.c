// SPDX-License-Identifier: GPL-2.0-or-later OR MIT
// What Debian's kernel lacks for gpio-sim to pass for a Pi 5's header.

#include <linux/irq.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

// gpio-sim's interrupts. They are meant to be built in, so they use one function that modules cannot.
#define irq_to_desc(irq) irq_data_to_desc(irq_get_irq_data(irq))
#include "irq_sim.c"

// gpiozero reads the model here. A file mounted over /proc would not be seen from inside the unit's sandbox.
static int show_revision(struct seq_file *file, void *unused)
{
	return seq_write(file, "\x00\xc0\x41\x70", 4); // Pi 5 Model B, 4 GB
}

static int __init start(void)
{
	struct proc_dir_entry *system = proc_mkdir("system", proc_mkdir("device-tree", NULL));

	return proc_create_single("linux,revision", 0444, system, show_revision) ? 0 : -ENOMEM;
}

module_init(start);
MODULE_LICENSE("GPL");
