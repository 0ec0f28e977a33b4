"""Shows safe numbers in gdb as the numbers that they hold.

Load it with `source safe_numbers_printers.py`, at the prompt or in ~/.gdbinit.
"""

import gdb
import gdb.printing


def number_in(raw):
    """A stored value in a form that gdb prints as a number, even if it has only eight bits."""
    kind = raw.type.strip_typedefs()
    if kind.code == gdb.TYPE_CODE_FLT:
        return raw
    if kind.code == gdb.TYPE_CODE_STRUCT:
        return (int(raw["high"]) << 64) + int(raw["low"])
    return int(raw)


class Number:
    def __init__(self, value):
        self.value = value

    def to_string(self):
        return str(number_in(self.value["value_"]))


class Wide(Number):
    def to_string(self):
        return str(number_in(self.value))


class Bounded(Number):
    def to_string(self):
        try:
            bounds = [number_in(self.value[name]) for name in ("lower_bound", "upper_bound")]
            return "{} in [{}, {}]".format(super().to_string(), *bounds)
        except gdb.error:
            # A compiler may leave constants out of the debugging information.
            return super().to_string()


printers = gdb.printing.RegexpCollectionPrettyPrinter("safe_numbers")
printers.add_printer("number", r"^safe_numbers::basic_number<.*>$", Number)
printers.add_printer("bounded", r"^safe_numbers::basic_bounded<.*>$", Bounded)
printers.add_printer("wide", r"^safe_numbers::detail::wide<(unsigned|long)[a-z ]*, \w+>$", Wide)
gdb.printing.register_pretty_printer(gdb.current_objfile(), printers, replace=True)
