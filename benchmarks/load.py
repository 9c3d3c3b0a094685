"""A lecture hall: students on loopback who arrive together at a newly started server."""

from concurrent.futures import ThreadPoolExecutor
from random import Random
from time import monotonic, sleep

import click
import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.students import COSTLY_PAGES, METHOD_PAGES, Student, new_server, usage
from benchmarks.timing import Line, echo_table, show_time

_UPLOAD_SHAPE = 5000, 12
_LONE_MOVES = 15
Seat = tuple[str, int, bytes | None]  # a page, the student's number, and their upload


def _seat(number: int) -> Seat:
    """A third are on the costly pages, and a tenth have a table of their own."""
    pages = METHOD_PAGES if number % 3 else COSTLY_PAGES
    page = pages[(number if number % 3 else number // 3) % len(pages)]
    return page, number, _upload(number) if number % 10 == 5 else None


def _upload(seed: int) -> bytes:
    values, labels = make_classification(*_UPLOAD_SHAPE, flip_y=0.2, random_state=seed)
    frame = pd.DataFrame(values.round(2)).add_prefix("input").assign(outcome=labels)
    return frame.to_csv(index=False).encode()


def _attend(address: str, seat: Seat, arrival: float, pause: float, end: float) -> Student:
    sleep(Random(seat[1]).uniform(0, arrival))
    student = Student(address, *seat)
    while monotonic() + (wait := student.chance.uniform(0.4, 1.6) * pause) < end:
        sleep(wait)
        student.move()
    student.visitor.leave()
    return student


def _alone(address: str, page: str) -> Student:
    student = Student(address, page, 1000)
    for _ in range(_LONE_MOVES if page in METHOD_PAGES else 3):
        sleep(0.1)
        student.move()
    student.visitor.leave()
    return student


def _times(students: list[Student]) -> dict[str, list[float]]:
    def moves(*pages: str) -> list[float]:
        return [time for each in students if each.page in pages for time in each.moves]

    return {
        "A move on a method page": moves(*METHOD_PAGES),
        "A page opens": [student.opened for student in students],
        "It has all its results": [student.complete for student in students],
        **{f"A move on {page}": moves(page) for page in COSTLY_PAGES},
    }


def _line(name: str, alone: list[float], together: list[float]) -> Line:
    lone, (median, most) = float(np.median(alone)), np.percentile(together, [50, 95])
    return {
        "": name,
        "Count": f"{len(together):,}",
        "Alone: median": show_time(lone),
        "Together: median": show_time(median),
        "95% within": show_time(most),
        "÷ alone": f"{most / lone:.1f}",
    }


@click.command()
@click.option("--visitors", default=100, type=click.IntRange(10, 200))
@click.option("--arrival", default=10.0, help="Seconds within which they all arrive.")
@click.option("--pause", default=5.0, help="Mean seconds between an answer and the next move.")
@click.option("--seconds", default=120.0, help="How long the lecture lasts.")
@click.option("--after", default=[1], multiple=True, help="Minutes until memory is measured again.")
def main(visitors: int, arrival: float, pause: float, seconds: float, after: list[int]) -> None:
    seats = [_seat(number) for number in range(visitors)]
    with new_server() as (address, server):
        alone = _times([_alone(address, page) for page in [*METHOD_PAGES, *COSTLY_PAGES]])
        click.echo(f"MB after one student has used every page: {usage(server)[1]:.0f}")
    with new_server() as (address, server), ThreadPoolExecutor(visitors) as pool:
        end, memory = monotonic() + seconds, []
        visits = [pool.submit(_attend, address, seat, arrival, pause, end) for seat in seats]
        while not all(visit.done() for visit in visits):
            memory.append(usage(server)[1])
            sleep(1)
        students, left = [visit.result() for visit in visits], monotonic()
        echo_table(_line(name, alone[name], times) for name, times in _times(students).items())
        faults = [fault for student in students for fault in student.visitor.faults]
        click.echo("\n".join([f"Errors: {len(faults)}", *sorted(set(faults))]))
        peaks = (f"{part.max():.0f}" for part in np.array_split(memory, 5))
        click.echo(f"Peak MB in each fifth: {', '.join(peaks)}")
        for minutes in sorted(after):
            sleep(max(0, left + 60 * minutes - monotonic()))
            click.echo(f"MB {minutes} minutes after the last has left: {usage(server)[1]:.0f}")


if __name__ == "__main__":
    main()
