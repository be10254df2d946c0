"""Jinja templates, sandboxed and strict. A folder of the author's overrides the built-in ones file by file."""

import re
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from deepfall.errors import DeepfallError
from deepfall.files import bundled, files_in, read_text
from deepfall.text import listed

MAX_OUTPUT = 200_000  # characters


class Templates:
    def __init__(self, overrides: Path | None = None) -> None:
        self.paths = {
            path.relative_to(folder).as_posix().lower(): path
            for folder in filter(None, (bundled("prompts"), overrides))
            for path in files_in(folder, ".j2")
        }
        self.environment = ImmutableSandboxedEnvironment(
            loader=jinja2.FunctionLoader(self._load),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )
        self.environment.filters["listed"] = listed

    def render(self, name: str, variables: Mapping[str, object]) -> str:
        parts, size = [], 0
        try:
            for part in self.environment.get_template(name).generate(variables):
                parts.append(part)
                if (size := size + len(part)) > MAX_OUTPUT:
                    raise DeepfallError(
                        f"{self.paths[name]}:1: its output is over {MAX_OUTPUT:,} characters."
                    )
        except DeepfallError:
            raise
        except Exception as error:  # a template can raise whatever its expressions can
            raise DeepfallError(self.describe(error, name)) from None
        return re.sub(r"\n{3,}", "\n\n", "".join(parts)).strip()

    def compile_all(self) -> None:
        for name in self.paths:
            with suppress(
                jinja2.TemplateError, DeepfallError
            ):  # reported, with its line, if it is ever rendered
                self.environment.get_template(name)

    def source(self, name: str) -> str:
        return read_text(self.paths[name]).rstrip() + "\n"

    def describe(self, error: Exception, name: str) -> str:
        """`file:line: what is wrong`."""
        if isinstance(error, jinja2.TemplateSyntaxError):
            return f"{error.filename or self.paths[name]}:{error.lineno}: {error.message}"
        files = {str(path) for path in self.paths.values()}
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
        place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else f"{self.paths[name]}:1"
        missing = isinstance(error, jinja2.TemplateNotFound)
        return f"{place}: {f'there is no template called {error}' if missing else error}"

    def _load(self, name: str) -> tuple[str, str, Callable[[], bool]] | None:
        path = self.paths.get(name.lower())
        if path is None:
            return None
        source, changed = self.source(name.lower()), path.stat().st_mtime_ns
        return source, str(path), lambda: path.exists() and path.stat().st_mtime_ns == changed
