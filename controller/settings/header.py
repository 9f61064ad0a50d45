"""The Raspberry Pi's 40-pin header. A "GPIO" is a BCM number; a "pin" is a place on the header."""

# fmt: off
PINS: dict[int, int | str] = dict(enumerate([
    "3V3", "5V",
    2,     "5V",
    3,     "GND",
    4,     14,
    "GND", 15,
    17,    18,
    27,    "GND",
    22,    23,
    "3V3", 24,
    10,    "GND",
    9,     25,
    11,    8,
    "GND", 7,
    0,     1,
    5,     "GND",
    6,     12,
    13,    "GND",
    19,    16,
    26,    20,
    "GND", 21,
], start=1))
# fmt: on
PIN_OF = {gpio: pin for pin, gpio in PINS.items() if isinstance(gpio, int)}

ID_GPIOS = (0, 1)
I2C_GPIOS = {2: "SDA", 3: "SCL"}
SPI_CLOCK, SPI_DATA, SPI_RETURN = 11, 10, 9
SPI_SELECTS = (8, 7)  # the kernel claims all five SPI lines once SPI is on, wired or not
HIGH_AT_BOOT = range(9)  # pulled up until a program takes them; the rest are pulled down
UART_TRANSMIT, UART_RECEIVE = 14, 15
UART_PORTS = ("/dev/serial0", "/dev/ttyAMA0", "/dev/ttyS0")  # the names of the header's first UART
