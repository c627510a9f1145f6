"""Which keys of a line hold its action, arguments, variables and time.

No key that might hold one of the first three is passed over unasked, since that would skip a check.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from translator import ir
from translator.ir.datatypes import RecordType
from translator.ir.instances import suggestion
from xval.conform.spelling import Names, Spelling, Unreadable, folded
from xval.system.errors import UsageError

TIME_KEYS = ("ts", "time", "timestamp", "@timestamp", "@t", "asctime", "created", "timemillis")
_PARTS = ("action", "args", "state")
_LIKE_ARGS = ("arguments", "params", "parameters")
_LEVELS = ("trace", "debug", "info", "warn", "warning", "error")
_MOST_LAYOUTS = 2000


@dataclass(eq=False, slots=True)
class Layout:
    """What the keys mean in the lines that have this action and these keys.

    `arguments` and `variables` map keys at the top level to the spec's names, and `fields` to the
    argument of which they are a field. Of `others`, the `searched` are those that the user has not
    said to ignore.
    """

    action: ir.Action | None
    args: str = ""
    state: str = ""
    time: str = ""
    arguments: dict[str, str] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    used: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    searched: list[str] = field(default_factory=list)
    is_noted: bool = False


class _Keys(Names):
    """Some of the spec's names, and the keys that the setting `keys` gives them."""

    def __init__(self, names: Iterable[str], keys: Mapping[str, str], scope: str = "") -> None:
        super().__init__(names)
        self._renamed: dict[str, str] = {}
        for name in self.exact:
            key = keys.get(f"{scope}.{name}", keys.get(name))
            if key is not None and self._renamed.setdefault(key, name) != name:
                raise UsageError(
                    f"--key: {key} would be both {self._renamed[key]} and {name}"
                    + f" of {scope}; write ACTION.ARGUMENT={key}" * bool(scope)
                )

    def find(self, text: str) -> str | None:
        return self._renamed.get(text) or super().find(text)


class Vocabulary:
    def __init__(self, spec: ir.Spec, spelling: Spelling) -> None:
        self._spelling, self._settings = spelling, spelling.settings
        keys = self._settings.keys
        self._actions = {it.name: it for it in spec.actions}
        self._action_names = Names(self._actions)
        self._variables = _Keys((it.name for it in spec.variables), keys)
        self._arguments: dict[ir.Action | None, _Keys] = {None: _Keys((), {})} | {
            it: _Keys((arg.name for arg in it.args), keys, it.name) for it in spec.actions
        }
        self._any_argument = Names(arg.name for it in spec.actions for arg in it.args)
        self._has_state_argument = "state" in self._any_argument.exact
        scoped = [f"{it.name}.{arg.name}" for it in spec.actions for arg in it.args]
        known = [*_PARTS, *self._variables.exact, *self._any_argument.exact, *scoped]
        for name in keys:
            if name not in known:
                raise UsageError(f"--key: the spec has no {name}. {suggestion(name, known)}")
        self._part_of = {keys.get(it, it): it for it in _PARTS}
        self._part_keys = Names(self._part_of)
        self._action_keys: dict[tuple[str, ...], str] = {}
        self._layouts: dict[tuple[object, ...], Layout] = {}
        action, args, state = (re.escape(keys.get(it, it)) for it in _PARTS)
        is_, quote = r"""[\\"']*\s*[:=]\s*[\\"']*""", r"""["']"""
        self._report = re.compile(
            rf"\b{action}{is_}(?:{_one_of(self._actions)})\b|\b(?:{args}|{state}){is_}\{{"
            rf"|{quote}(?:{_one_of(self._variables.exact)})\\?{quote}\s*:",
            re.IGNORECASE,
        )

    def seems_to_report(self, text: str, data: Collection[str] = ()) -> bool:
        """Whether text that could not be read looks like a step or state, beside these keys."""
        named = (self._action_names.find(word) for word in text.split()) if data else ()
        arguments = (self._arguments[self._actions[name]] for name in named if name)
        has_step = any(it.find(key) for it in arguments for key in data)
        return has_step or bool(self._report.search(text))

    def action_ending(self, text: str) -> str | None:
        """The action that a message consists of, after its time, level and the like."""
        before, word = ["", "", *text.split()][-2:]
        is_sentence = before.isalpha() and not before.isupper() and before not in _LEVELS
        return None if is_sentence else self._action_names.find(word)

    def action(self, name: Any) -> ir.Action:
        found = self._action_names.find(name) if isinstance(name, str) else None
        if found is None:
            advice = suggestion(str(name), self._actions)
            raise Unreadable(f"there is no action {name!r}. {advice}")
        return self._actions[found]

    def layout(self, data: dict[str, Any]) -> Layout:
        keys = tuple(data)
        action_key = self._action_keys.get(keys)
        if action_key is None:
            action_key = next((key for key in keys if self._part(key) == "action"), "")
            self._action_keys[keys] = action_key
        name = data[action_key] if action_key else None
        if name is not None and not isinstance(name, str):
            self.action(name)
        # An argument that is called "state" leaves that key its usual meaning, where it has one.
        has_state = self._has_state_argument and self._holds_variables(data.get("state"))
        layout = self._layouts.get((name, keys, has_state))
        if layout is None:
            if len(self._layouts) > _MOST_LAYOUTS:
                self._layouts, self._action_keys = {}, {}
            layout = self._lay_out(self._logged_action(name), keys, action_key, has_state)
            self._layouts[name, keys, has_state] = layout
        return layout

    def arguments(self, layout: Layout, data: dict[str, Any]) -> Mapping[str, Any]:
        given, names = data[layout.args] if layout.args else None, self._arguments[layout.action]
        if layout.action is None:
            if given:
                raise Unreadable(f'a line with "{layout.args}" needs an "action"')
            return {}
        if isinstance(given, list) and len(given) == len(names.exact):
            given = dict(zip(names.exact, given, strict=True))
        elif given is None or (given == [] and layout.arguments):
            given = {}
        elif not isinstance(given, dict):
            signature = f"{layout.action.name}({', '.join(names.exact)})"
            raise Unreadable(f"{layout.args} must name or list the arguments of {signature}")
        found = self._joined(given, names, "args.", layout.arguments, data)
        records: dict[str, dict[str, Any]] = {}
        for key, name in layout.fields.items():
            records.setdefault(name, {})[key] = data[key]
        return {**records, **found} if records else found

    def state(self, layout: Layout, data: dict[str, Any]) -> Mapping[str, Any] | None:
        given = data[layout.state] if layout.state else None
        if given is None and not layout.variables:
            return None
        own = self._variables.find(layout.state)
        if own and given not in (None, {}) and not self._holds_variables(given):
            given = {own: given}
        elif not isinstance(given, dict | None):
            raise Unreadable(
                f"{layout.state} must be an object whose keys are variables. "
                f"If it means something else, give --ignore {layout.state}"
            )
        return self._joined(given or {}, self._variables, "state.", layout.variables, data)

    def named(self, given: dict[str, Any], action: ir.Action | None) -> Mapping[str, Any]:
        """An action's arguments, or with none the variables, by the spec's own names."""
        if action:
            return self._joined(given, self._arguments[action], "args.", {}, {})
        return self._joined(given, self._variables, "state.", {}, {})

    def check_others(self, layout: Layout, data: dict[str, Any]) -> None:
        """Refuse a line in which a key that would be ignored holds a part of the event."""
        for key in layout.searched:
            value = data[key]
            if type(value) is str:
                if layout.action is None and self._action_names.find(value):
                    problem = f"{key!r} names an action. To read it so, give --key action={key}"
                elif layout.action is None and self._report.search(value):
                    problem = f"{key!r} holds a step or state. To read it, give --within {key}"
                else:
                    continue
            elif isinstance(value, dict | list) and (inner := self._hidden(value, layout.action)):
                problem = f"{key!r} holds {inner!r}. To read what is in it, give --within {key}"
            else:
                continue
            raise Unreadable(f"{problem}; if it means something else, --ignore {key}")

    def note_others(self, layout: Layout) -> None:
        layout.is_noted = True
        for key in layout.others:
            self._spelling.note_ignored(key)

    def _holds_variables(self, value: Any) -> bool:
        return isinstance(value, dict) and any(map(self._variables.find, value))

    def _part(self, key: str) -> str | None:
        found = None if key in self._settings.ignore else self._part_keys.find(key)
        return found and self._part_of[found]

    def _logged_action(self, name: str | None) -> ir.Action | None:
        if name is None or name in self._settings.skip_actions:
            return None
        try:
            return self.action(name)
        except Unreadable as error:
            # A key such as structlog's "event" holds the text of every other line too.
            is_message = "action" in self._settings.keys
            if is_message and not get_close_matches(name, self._actions, n=1, cutoff=0.8):
                return None
            advice = f"If it is no step of the spec, give --skip-action {name}"
            raise Unreadable(f"{error} {advice}") from None

    def _lay_out(
        self, action: ir.Action | None, keys: tuple[str, ...], action_key: str, has_state: bool
    ) -> Layout:
        layout, arguments, ignore = Layout(action), self._arguments[action], self._settings.ignore
        has_args = any(self._part(key) == "args" for key in keys)
        for key in keys:
            part, argument = self._part(key), arguments.find(key)
            variable = self._variables.find(key)
            if key == action_key:
                continue
            if key in ignore:
                layout.others.append(key)
            elif part == "args" and not layout.args:
                layout.args = key
            elif argument and not (has_args and (variable or part)) and not (has_state and part):
                layout.arguments[key] = argument
            elif part == "state" and not layout.state:
                layout.state = key
            elif variable:
                layout.variables[key] = variable
            else:
                layout.others.append(key)
                layout.searched.append(key)
        self._find_fields(layout)
        layout.used = [key for key in keys if key not in layout.others and key != action_key]
        for key in layout.searched:
            self._refuse_slip(key, layout)
        by_name = {folded(key): key for key in layout.others}
        times = (by_name[name] for name in TIME_KEYS if name in by_name)
        layout.time = self._settings.time_key or next(times, "")
        return layout

    def _find_fields(self, layout: Layout) -> None:
        """A message that is not logged as one value may have its fields at the top level."""
        args = layout.action.args if layout.action and not layout.args else ()
        for arg in args:
            if isinstance(arg.type, RecordType) and arg.name not in layout.arguments.values():
                for key in filter(Names(arg.type.labels).find, list(layout.searched)):
                    layout.fields[key] = arg.name
                    layout.others.remove(key)
                    layout.searched.remove(key)

    def _refuse_slip(self, key: str, layout: Layout) -> None:
        arguments = self._arguments[layout.action]
        given = {*layout.arguments.values(), *layout.fields.values()}
        missing = [] if layout.args else [*arguments.exact.keys() - given]
        absent = [*missing, *(self._variables.exact.keys() - layout.variables.values())]
        absent += ["args"] * bool(missing) + ["state"] * (not layout.state)
        absent += ["action"] * (layout.action is None)
        words = re.split(r"\W+", key)
        if meant := next((name for name in absent if _is_slip(key, name)), None):
            problem = (
                f"there is no key {key!r}. Did you mean {meant}? Then give --key {meant}={key}"
            )
        elif missing and (folded(key) in _LIKE_ARGS or self._any_argument.find(key)):
            meant = "args" if folded(key) in _LIKE_ARGS else min(missing)
            problem = f"the line lacks {min(missing)} but has {key!r}. Give --key {meant}={key}"
        elif meant := next(filter(None, (self._name(it, layout.action) for it in words)), None):
            problem = (
                f"{key!r} names {meant} too. If that is all it means, give --key {meant}={key}"
            )
        else:
            return
        raise Unreadable(f"{problem}; if it means something else, --ignore {key}")

    def _name(self, key: str, action: ir.Action | None) -> str | None:
        found = self._arguments[action].find(key) or self._variables.find(key)
        return found or (self._part(key) if action is None else None)

    def _hidden(self, value: Any, action: ir.Action | None) -> str | None:
        """A key somewhere in the value that names a part of an event."""
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(key, str) and self._name(key, action):
                return key
            if isinstance(inner, dict | list) and (found := self._hidden(inner, action)):
                return found
        return None

    def _joined(
        self,
        given: dict[str, Any],
        names: Names,
        within: str,
        beside: Mapping[str, str],
        data: dict[str, Any],
    ) -> Mapping[str, Any]:
        if not beside and given.keys() <= names.exact.keys():
            return given
        pairs = [(name, data[key]) for key, name in beside.items()]
        for key, value in given.items():
            if name := names.find(key):
                pairs.append((name, value))
            else:
                self._spelling.pass_over(key, names.exact, within)
        found: dict[str, Any] = {}
        for name, value in pairs:
            if name in found and found[name] != value:
                raise Unreadable(f"{name} is given twice, as {found[name]!r} and as {value!r}")
            found[name] = value
        return found


def _one_of(names: Iterable[str]) -> str:
    return "|".join(re.escape(name).replace("_", "[_-]?") for name in names) or "(?!)"


def _is_slip(key: str, name: str) -> bool:
    """A plural for a singular or the reverse, or two letters that have changed places."""
    key, name = folded(key), folded(name)
    if len(name) < 4:
        return False
    swapped = (name[:k] + name[k + 1] + name[k] + name[k + 2 :] for k in range(len(name) - 1))
    return key.removesuffix("s") == name.removesuffix("s") or key in swapped
