"""Turing's A-type machine: NAND gates that may feed each other, and all update at each tick."""

from abc import abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from pima_models.core.model import Explanation
from pima_models.core.schema import Schema
from pima_models.learning.bins import Bins
from pima_models.nand.diagram import draw_circuit
from pima_models.nand.gates import Gate, Leaf, Tap, as_tree, feeding, source_list, ticking
from pima_models.nand.kernels.machine import Addresses
from pima_models.nand.model import Network
from pima_models.nand.rule import unrolled
from pima_models.rendering.wording import counted


class Clocked(Network):
    """Gates start at 0 and the row's bins are held. After the last tick, the first one decides."""

    @property
    @abstractmethod
    def ticks(self) -> int: ...

    @property
    def has_loop(self) -> bool:
        sources = (source for gate in as_tree(self.gates).values() for source in gate)
        return any(isinstance(source, Tap) and source.feedback for source in sources)

    def run(self, signal: Callable[[Leaf], Any]) -> list[Any]:
        return deque(ticking(self.gates, signal, self.ticks), maxlen=1)[0]

    def signals(self, row: np.ndarray) -> list[list[Any]]:
        """One row's [tick][gate], from tick 0."""
        return list(ticking(self.gates, lambda leaf: leaf.holds(row[None])[0], self.ticks))

    def raw_rule(self) -> str:
        *lines, verdict = unrolled(self.gates, self.ticks)
        return "\n".join([*lines, f"IF {verdict} THEN {self.schema.classes[1]}"])

    def _nested(self) -> str:
        *lines, verdict = unrolled(self.gates, self.ticks)
        return f"{verdict}, where {', '.join(reversed(lines))}" if lines else verdict

    @property
    def decision(self) -> str:
        return f"Gate 1 is read after {counted(self.ticks, 'tick')}. {self.describe()}"

    def explain(self, row: np.ndarray) -> Explanation:
        signals = self.signals(row)
        lives = [[int(outputs[number]) for outputs in signals] for number in self.in_use]
        steps = {
            f"Ticks 0 to {self.ticks}": [" ".join(map(str, life)) for life in lives],
            "Output": [life[-1] for life in lives],
        }
        saying = f"After {counted(self.ticks, 'tick')} the machine"
        return self._explained(row, saying, lives[0][-1], **steps)

    def diagram(self, row: np.ndarray | None = None, tick: int | None = None) -> str:
        """A row's signals are those after `tick`, or else after the last."""
        tick = self.ticks if tick is None else tick
        outputs = [] if row is None else self.signals(row)[tick]
        return draw_circuit(self.gates, self.schema.classes, row, outputs, tick == self.ticks)


@dataclass(frozen=True, eq=False)
class Machine(Clocked):
    schema: Schema
    inputs: Sequence[Bins]
    genome: Addresses
    chromosome: np.ndarray
    rates: tuple[float, float] = (0.0, 1.0)  # the training rows' positive rate at each output

    @property
    def ticks(self) -> int:
        return self.genome.ticks

    @cached_property
    def all_gates(self) -> list[Gate]:
        """With those that cannot reach the output."""
        meanings = source_list(self.inputs, self.genome.gates)
        pairs = self.genome.decode(self.chromosome).tolist()
        return [tuple(meanings[source] for source in dict.fromkeys(pair)) for pair in pairs]

    @cached_property
    def gates(self) -> tuple[Gate, ...]:
        return reaching(self.all_gates)

    @property
    def used_bits(self) -> np.ndarray:
        """Those of the gates in use. Flipping any other leaves the machine as it is."""
        return np.repeat(list(map(bool, self.gates)), 2 * self.genome.width)


@dataclass(frozen=True, eq=False)
class MachineWiring(Clocked):
    """A saved machine, which has no chromosome."""

    schema: Schema
    wires: tuple[Gate, ...]
    last_tick: int
    rates: tuple[float, float]

    @property
    def gates(self) -> tuple[Gate, ...]:
        return self.wires

    @property
    def ticks(self) -> int:
        return self.last_tick


def reaching(gates: Sequence[Gate]) -> tuple[Gate, ...]:
    """Each keeps its number, but one that cannot reach the output loses its sources."""
    used = feeding(gates)
    return tuple(gate if number in used else () for number, gate in enumerate(gates))
