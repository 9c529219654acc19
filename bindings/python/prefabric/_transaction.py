"""Transactions, which are closed exactly once wherever an interrupt lands."""

from __future__ import annotations

import traceback
from contextlib import ContextDecorator

from . import _raw as raw
from ._errors import BusyError
from ._interrupts import Block, Call, call_all
from ._pointer import Pointer


class Transaction:
    """The library closes whichever transaction is innermost, so this goes by the statuses of its own calls."""

    def __init__(self, cache: Pointer, name: str) -> None:
        self.cache, self.name = cache, name
        self._begins: list[int] = []
        self._commits: list[int] = []
        self._roll_backs: list[int] = []

    @property
    def is_open(self) -> bool:
        return raw.PF_OK in self._begins and raw.PF_OK not in self._commits + self._roll_backs

    def begin(self) -> None:
        raw.pf_transaction_begin(self.cache, self.name, statuses=self._begins)

    def commit(self) -> None:
        """Rolls back if the commit fails, which would leave it open. It is safe to repeat."""
        try:
            if self.is_open and not self._commits:
                raw.pf_transaction_commit(self.cache, statuses=self._commits)
        finally:
            if self._commits:
                self.roll_back()

    def roll_back(self) -> None:
        """It is safe to repeat. The library is asked only once, since later edits are not this transaction's."""
        try:
            if self.is_open and not self._roll_backs:
                raw.pf_transaction_roll_back(self.cache, statuses=self._roll_backs)
        finally:
            # Part of it is in the file of a closed scene, so a commit is the only way to close it.
            if self.is_open and raw.PF_ERROR_REFUSED in self._roll_backs:
                raw.pf_transaction_commit(self.cache, statuses=self._commits)

    def roll_back_again(self) -> None:
        """For after a roll-back that the library refused."""
        raw.pf_transaction_roll_back(self.cache, statuses=self._roll_backs)


def one_step(cache: Pointer, *calls: Call) -> None:
    """`call_all` as one undo step. It always commits, since a roll-back would take other threads' edits along."""
    transaction = Transaction(cache, "")
    try:
        try:
            transaction.begin()
            call_all(*calls)
        finally:
            transaction.commit()
    except BaseException:
        # Again, in case an interrupt cut it short.
        transaction.commit()
        raise


class TransactionBlock(Block, ContextDecorator):
    """What `PrefabCache.transaction` returns: one `with` block, or a decorator that makes one for each call."""

    def __init__(self, cache: Pointer, name: str) -> None:
        self._transaction = Transaction(cache, name)

    def _recreate_cm(self) -> TransactionBlock:
        return TransactionBlock(self._transaction.cache, self._transaction.name)

    def __enter__(self) -> None:
        if self._fallback is not None:
            raise RuntimeError("a transaction serves one `with` block")
        self._ensure(self._transaction.roll_back)
        self._transaction.begin()

    def _leave(self, error: BaseException | None) -> None:
        if error is None:
            self._transaction.commit()
            return
        try:
            self._transaction.roll_back()
        except BusyError:
            # A view that was interrupted before its `with` block began is held only by the traceback.
            traceback.clear_frames(error.__traceback__)
            self._transaction.roll_back_again()
