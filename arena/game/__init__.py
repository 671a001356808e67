"""The rules of Thousand: no I/O and no clock."""
