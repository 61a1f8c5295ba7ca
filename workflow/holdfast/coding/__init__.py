"""Reads a reply's answer, and codes whether it rejects a document."""

from holdfast.coding.choice import read_choice
from holdfast.coding.rejection import code_rejection
from holdfast.coding.text import Rejection
from holdfast.coding.yes_no import read_yes_no

__all__ = ["Rejection", "code_rejection", "read_choice", "read_yes_no"]
