"""How numbers are written.

To add a notation, give it an entry in built_in.yaml. That is all, if it is made of parts, of odds or
of decimal digits. A wholly new kind also needs a reader beside parts.py and digits.py,
which `numbers.read_in` calls.
"""
