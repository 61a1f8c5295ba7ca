"""Frees the disk of one model's weights, once its last job has finished."""

import logging

from holdfast.files import write
from holdfast.serving import weights

log = logging.getLogger(__name__)


def run(id: str, receipt: str) -> None:
    outcome = f"Deleted the weights of {id}." if weights.delete(id) else f"holdfast has no weights of {id} to delete."
    log.info(outcome)
    write(receipt, outcome)
