// SPDX-License-Identifier: GPL-2.0-or-later OR MIT
// Stands in for the driver of an RS-232 HAT: /dev/ttySC0, with a major number of its own and its TX joined to its RX.

#include <linux/module.h>
#include <linux/tty.h>
#include <linux/tty_flip.h>

static struct tty_port port;
static const struct tty_port_operations no_hardware;

static int open_port(struct tty_struct *tty, struct file *file)
{
	return tty_port_open(&port, tty, file);
}

static void close_port(struct tty_struct *tty, struct file *file)
{
	tty_port_close(&port, tty, file);
}

static int loop_back(struct tty_struct *tty, const unsigned char *bytes, int count)
{
	tty_insert_flip_string(&port, bytes, count);
	tty_flip_buffer_push(&port);
	return count;
}

static unsigned int room(struct tty_struct *tty)
{
	return 1024;
}

static const struct tty_operations operations = {
	.open = open_port, .close = close_port, .write = (void *)loop_back, .write_room = room,
};

static int __init start(void)
{
	struct tty_driver *driver = tty_alloc_driver(1, TTY_DRIVER_REAL_RAW);

	if (IS_ERR(driver))
		return PTR_ERR(driver);
	driver->name = "ttySC";
	driver->type = TTY_DRIVER_TYPE_SERIAL;
	driver->init_termios = tty_std_termios;
	tty_set_operations(driver, &operations);
	tty_port_init(&port);
	port.ops = &no_hardware;
	tty_port_link_device(&port, driver, 0);
	return tty_register_driver(driver);
}

module_init(start);
MODULE_LICENSE("GPL");
