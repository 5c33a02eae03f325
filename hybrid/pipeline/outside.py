"""Analyses a file that is in no library, and stores nothing."""

import os
from collections.abc import Collection, Iterable

from hybrid.base.bugs import explained
from hybrid.base.errors import HybridError, MediaError
from hybrid.base.progress import Progress, Report
from hybrid.base.records import MediaInfo, Problem
from hybrid.pipeline.findings import Findings
from hybrid.pipeline.holdings import Holdings
from hybrid.pipeline.jobs import Analyse, Event, Failed, Finished, Identify, Identity, Reached, Share, Step, StretchMade
from hybrid.pipeline.options import Options
from hybrid.pipeline.planning import RunRequest
from hybrid.pipeline.recipes import own_options
from hybrid.pipeline.running import Machines
lazy from hybrid.media.discover import discover
lazy from hybrid.media.probe import probe
lazy from hybrid.pipeline.analyse import analyse
lazy from hybrid.pipeline.appender import Appender
lazy from hybrid.scoring.frames import FrameTable, MemoryColumns


class OutsideFindings(Findings):
    def __init__(self, holdings: Holdings, info: MediaInfo, events: Iterable[Event | None]) -> None:
        self.problems: list[Problem] = []
        self._stills: dict[str, list[tuple[float, bytes]]] = {}
        made, whole = dict[str, list[bytes]](), dict[str, list[bytes]]()
        for event in events:
            match event:
                case StretchMade(name, _, data, stills):
                    made.setdefault(name, []).append(data)
                    self._stills.setdefault(name, []).extend(stills)
                case Reached(name, _, None, problems):
                    whole[name] = made.get(name, [])
                    self.problems += problems
                case Failed(_, error) | Finished(HybridError() as error):
                    raise error
        super().__init__(info, holdings.options, holdings.models, whole)

    def still(self, name: str, time: float) -> bytes | None:
        stills = self._stills.get(name, [])
        return next((image for at, image in reversed(stills) if at <= time + 1e-3), stills[0][1] if stills else None)


def _steps(holdings: Holdings, info: MediaInfo, names: Collection[str], named: Options) -> list[Step]:
    wanted, steps = set(names), list[Step]()
    for modality in reversed(list(holdings.modalities)):
        if modality.name in wanted and modality.applies(info):
            steps.insert(0, Step(modality, options := own_options(modality, holdings.options, named)))
            wanted |= {*modality.inputs(info, options).needs}
    return steps


def analyse_alone(
    holdings: Holdings, path: str, names: Collection[str], request: RunRequest, machines: Machines, report: Report
) -> OutsideFindings:
    """The named parts, and those that they need, made by a worker."""

    def events(job: Identify | Analyse) -> Iterable[Event | None]:
        for _, event in machines.run([(0, job)]):
            if isinstance(event, Share | Progress):
                report(event if isinstance(event, Progress) else Progress("Reading", event.done, 1.0, detail=path))
            yield event

    discovery = discover([path])
    try:
        if discovery.problems or os.path.isdir(path):
            raise MediaError(next(iter(discovery.problems.values()), "a folder, not a file"))
        [found] = discovery.found
        *_, last = events(Identify(found.path, with_streams=False))
        assert isinstance(last, Finished)
        if not isinstance(last.outcome, Identity):
            raise last.outcome or MediaError("it cannot be read")
        info = last.outcome.info
        steps = _steps(holdings, info, {*names} - {*request.skip}, request.options_for(found.path))
        return OutsideFindings(holdings, info, list(events(Analyse(found.path, info, steps, found.subtitles))))
    except HybridError as error:
        raise (MediaError if isinstance(error, MediaError) else HybridError)(f"{path}: {explained(error)}") from None


def example_frames(
    holdings: Holdings, path: str, clip: tuple[float, float] | None, names: Collection[str]
) -> FrameTable:
    """A picture or a clip that serves as a query's example, with the named parts. It is analysed in this process."""
    info, events = probe(path), list[Event]()
    if info.kind not in ("video", "image"):
        raise MediaError("it has no picture")
    analyse(Analyse(path, info, _steps(holdings, info, names, {}), clip=clip), holdings.models(), events.append)
    findings, columns = OutsideFindings(holdings, info, events), MemoryColumns()
    appender = Appender(columns, {})
    appender.add_file(0, 0, findings, holdings.modalities)
    appender.finish()
    return FrameTable(columns, findings.options, holdings.models, lambda name, _, time: findings.still(name, time))
