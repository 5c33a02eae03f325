"""The application: it owns the library, the background indexer and the themes, and opens the screens."""

import asyncio
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

from textual import events, work
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.notifications import SeverityLevel
from textual.screen import Screen
from textual.theme import Theme

import hybrid
from tui.actions import ACTIONS
from tui.basket import Basket
from tui.charts import bar
from tui.engine import Engine
from tui.keys import KeyQueue
from tui.meter import Estimate
from tui.output import file_name, plural, say
from tui.screens.search import SearchScreen
from tui.widgets.card import plain
from tui.widgets.hits_view import WIDE
from tui.widgets.picture import picture_kind
from tui.widgets.status_line import StatusLine
lazy from tui.screens.basket import BasketScreen
lazy from tui.screens.help import HelpScreen
lazy from tui.screens.reader import ReaderScreen

_DARK = Theme(
    "hybrid-dark", "#6cb6ff", accent="#f69d50", success="#6bc46d", warning="#e3c14b", error="#f47067",
    foreground="#d6dde6", background="#14171c", surface="#1c2128", panel="#2a313b",
)  # fmt: skip
_LIGHT = Theme(
    "hybrid-light", "#0a5fc2", accent="#bc4c00", success="#1a7f37", warning="#9a6700", error="#cf222e",
    foreground="#1f2328", background="#ffffff", surface="#f1f3f6", panel="#dde2e8", dark=False,
)  # fmt: skip


class Progressed(Message):
    """A step of long work, from any thread. None says that the indexer has ended."""

    def __init__(self, step: hybrid.Progress | None) -> None:
        super().__init__()
        self.step = step


class HybridApp(App[None]):
    TITLE = "hybrid"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (WIDE, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "low"), (40, "tall")]  # noqa: RUF012
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, library: hybrid.Library, paths: Sequence[str] = (), annotate: str | None = None) -> None:
        super().__init__()
        # Exports have a thread of their own, so that searching goes on.
        self.library, self.engine, self.exports = library, Engine(self._write_failed), Engine(self._write_failed)
        self.keys, self.basket = KeyQueue(self, super().on_event), Basket(library, self.engine)
        self.failed_writes: list[str] = []
        self.problems: dict[str, str] = {}
        self._paths, self._annotate = list(paths), annotate
        self._indexers: list[hybrid.BackgroundIndexer] = []
        self._watches: list[hybrid.FolderWatch] = []
        self._is_closing = False
        self._steps: dict[str, hybrid.Progress] = {}
        self._estimate = Estimate()
        library.progress = self._report
        for theme in (_DARK, _LIGHT):
            self.register_theme(theme)
        saved = library.notebook.preference("theme")
        self.theme = self._kept_theme = saved if saved and saved in self.available_themes else _DARK.name

    def get_default_screen(self) -> Screen[Any]:
        self.search = SearchScreen()
        self.search.hits.gallery.set_class(bool(self.library.notebook.preference("view")), "list")
        return self.search

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._keep_theme)
        # Asked for before the first search, so that no hit is shown without its star.
        self.run_worker(self.basket.load())
        self._keep_watch()
        if self._paths:
            self.index(self._paths)
        self.call_after_refresh(self._settle_in)

    @work
    async def _settle_in(self) -> None:
        """What the first screen can do without, in the order in which it will be missed."""
        self.search.editor.recall(await self.engine(self.library.notebook.history))
        self.search.on_screen_resume()
        if self._annotate:
            self.search.annotate(self._annotate)
        self.search.attempt(self.search.searcher.learn_words(), holds=False)
        self.search.attempt(self.engine(self.library.search, "loading the models", 1), holds=False)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keys.put(event)
        else:
            await super().on_event(event)

    def _keep_theme(self, theme: Theme) -> None:
        if theme.name != self._kept_theme:
            self._kept_theme = theme.name
            self.engine.write(self.library.notebook.prefer, "theme", theme.name)

    def _write_failed(self, error: Exception) -> None:
        self.failed_writes.append(cause := str(error) if isinstance(error, hybrid.HybridError) else repr(error))
        self.tell(f"Not saved. {cause}", "error")

    def action_toggle_dark(self) -> None:
        self.theme = (_LIGHT if self.current_theme.dark else _DARK).name

    def action_help(self) -> None:
        self.push_screen(HelpScreen(getattr(self.screen, "PLACES", ())))

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for action in (action for place in getattr(screen, "PLACES", ()) for action in ACTIONS[place]):
            if screen.check_action(action.name.partition("(")[0], ()):
                yield SystemCommand(action.help, f"key: {action.shown_keys}", partial(screen.run_action, action.name))
        yield SystemCommand("Choose a theme", "from all that Textual has", self.action_change_theme)

    def tell(self, message: str, severity: SeverityLevel = "information") -> None:
        self.notify(hybrid.printable(message), severity=severity, markup=False)

    @property
    def indexing(self) -> bool:
        return bool(self._indexers)

    @property
    def current_step(self) -> hybrid.Progress | None:
        return next(reversed(self._steps.values()), None)

    def open_reader(self, file: int, time: float = 0.0, track: int | None = None) -> None:
        self.push_screen(ReaderScreen(file, time, track, self.search.hits.results))

    def open_basket(self) -> None:
        self.push_screen(BasketScreen())

    def index(self, paths: Sequence[str]) -> None:
        """Index in another process, which ends when this one does. From then on the paths are watched."""
        self._keep_watch(paths)
        indexer = self._start(paths, None)
        threading.Thread(target=self._follow, args=[indexer, ", ".join(paths)], daemon=True).start()

    def switch_on(self, part: str) -> None:
        threading.Thread(target=self._follow, args=[self._start(None, None, [part]), part], daemon=True).start()

    def _start(
        self, paths: Sequence[str] | None, only: set[str] | None, with_: Sequence[str] = ()
    ) -> hybrid.BackgroundIndexer:
        self._indexers.append(
            indexer := hybrid.BackgroundIndexer(self.library.path, paths, self.library.settings, only, with_)
        )
        self._report(hybrid.Progress("Indexing"))
        return indexer

    def _follow(self, indexer: hybrid.BackgroundIndexer, subject: str) -> None:
        try:
            for step in indexer.progress():
                self._report(step)
        except hybrid.HybridError as error:
            self.problems[subject] = str(error)
            self.tell(str(error), "error")
        self._indexers.remove(indexer)
        self.post_message(Progressed(None))

    def _keep_watch(self, paths: Sequence[str] | None = None) -> None:
        """Over new paths, or those of earlier runs. Setting a watch on a large archive takes a while."""

        def watch() -> None:
            known = self.library.folders()
            if not (new := [path for path in paths if os.path.abspath(path) not in known] if paths else known):
                return
            self._watches.append(changes := self.library.watch(new))
            try:
                for changed in () if self._is_closing else changes:
                    while self.indexing and not self._is_closing:  # two runs would do the same work
                        time.sleep(0.2)
                    if not self._is_closing:
                        self._follow(self._start(new, changed), ", ".join(sorted(changed)[:3]))
            except hybrid.HybridError as error:
                self.tell(str(error), "warning")

        if not self.library.database.is_read_only:
            threading.Thread(target=watch, daemon=True).start()

    def _report(self, step: hybrid.Progress) -> None:
        self.post_message(Progressed(step))

    def on_progressed(self, event: Progressed) -> None:
        if (step := event.step) is None:
            self._steps.clear()
            self._estimate = Estimate()
            self.search.searcher.look_again()
        else:
            self._steps[step.task] = step
            if step.finished:
                del self._steps[step.task]
            if step.problem:
                self.problems[step.detail] = step.problem
        self.screen.query(StatusLine).refresh()
        self.search.searcher.opening_panel.draw()

    def activity(self, width: int) -> Content:
        """The work in progress, the failures and the basket, for the status line."""
        parts = []
        if step := self.current_step:
            words = plain(f"{step.task} {file_name(step.detail)[:30] * (width > 130)}".strip(), "$text-primary")
            done = plain(bar(step.done / step.total, 10), "$primary on $panel") if step.total else Content()
            parts.append(Content(" ").join([words, done, plain(self._estimate.words(step))]))
            parts += [plain(step.state, "$foreground-muted")] if step.state and width > 110 else []
        if self.problems:
            parts.append(plain(f"{plural(len(self.problems), 'problem')} (i)", "bold $text-error"))
        if self.basket:
            parts.append(plain(f"★ {len(self.basket)} in {self.basket.name[:20]} (B)", "$text-warning"))
        return Content("  ").join(parts)

    def shut_down(self) -> bool:
        """Stop indexing and write what is left. False if the library is still busy with a long search."""
        self._is_closing = True
        for watch in list(self._watches):
            watch.close()
        for indexer in list(self._indexers):
            indexer.stop()
        self.library.progress = lambda step: None
        self.exports.finish(1)
        return self.engine.finish(1)


def run_app(library: hybrid.Library, paths: Sequence[str], annotate: str | None = None) -> None:
    if not sys.stdout.isatty():
        raise hybrid.UsageError("The screen needs a terminal. For scripts, see hybrid --help.")
    picture_kind()
    # Pictures are a great many small objects with no cycles, and sweeping them would stall the keys.
    gc.freeze()
    gc.set_threshold(100_000, 50, 100)
    sys.setswitchinterval(0.001)
    app = HybridApp(library, paths, annotate)
    try:
        asyncio.run(_run(app))
    finally:
        if app.exports.is_writing:
            say("Finishing the export…")
        is_idle = app.shut_down()
        for cause in dict.fromkeys(app.failed_writes):
            say(f"hybrid: while the screen was open, something was not saved. {cause}")
        status = app.return_code or int(bool(app.failed_writes))
        if not is_idle:
            os._exit(status)
    if status:
        raise SystemExit(status)


async def _run(app: HybridApp) -> None:
    def hung_up() -> None:
        """The terminal is gone, so nothing can be drawn, but what was done is still written."""
        app.search.finish()
        app.shut_down()
        os._exit(1)

    if sys.platform != "win32":
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, hung_up)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, app.exit)
    await app.run_async()
