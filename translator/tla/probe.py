"""A model that makes TLC print a machine's graph, and the values of its predicates.

Each line is a tuple of strings: a word, and values as text. With one worker, the lines after a
`state` are about that state, and a variable that keeps its value is the empty string:

    initial  VARIABLE...
    state    VARIABLE...  ANSWER...      a set of <<arguments, value>> for each question
    next     VARIABLE...                 a successor by the machine's own Next
    step     VARIABLE...  ACTION  ARGUMENTS  ANSWER...      one for each question about steps
"""

from collections.abc import Sequence

from translator import ir
from translator.ir import build
from translator.ir.questions import Live, Question
from translator.ir.values import Value
from translator.text.layout import ATOM, Text, beside, enclosed
from translator.tla.data import constant, sequence
from translator.tla.expressions import OPERATION, bullets, call
from translator.tla.machine import Definition, MachineModule, define
from translator.tla.models import Model, assemble, bind_constants


class Probe:
    def __init__(self, machine: MachineModule, questions: Sequence[Question], live: Live) -> None:
        self.machine = machine.fork()
        self.questions = questions
        self.live = live
        self.initial, self.report, self.steps, self.next = (
            self.machine.names.globals.name(f"Probe{it}", Probe)
            for it in ("Init", "State", "Steps", "Next")
        )

    def model(
        self, instance: ir.Instance, most_states: int, starts: Sequence[Sequence[Value]] = ()
    ) -> Model:
        """Only the nearest `most_states` states are asked about.

        `starts`, if given, take the place of the initial states.
        """
        constants, values = bind_constants(self.machine, instance)
        counted = [f"TLCGet(1) < {most_states}", "TLCSet(1, TLCGet(1) + 1)", self.report]
        moves = bullets("\\/", [Text(self.steps), Text(self.next)])
        run = self.machine.names.globals.name("ProbeRun", Probe)
        definitions = [
            *values,
            Definition("", "ASSUME TLCSet(1, 0)"),
            *self.definitions(starts),
            define(run, bullets("/\\", [*map(Text, counted), moves])),
        ]
        name = f"{self.machine.name}_probe"
        files = assemble(self.machine, name, "", definitions, constants=constants)
        configuration = files[f"{name}.cfg"].replace("\nINIT Init\n", f"\nINIT {self.initial}\n")
        files[f"{name}.cfg"] = configuration.replace("\nNEXT Next\n", f"\nNEXT {run}\n")
        return Model(name, files, {})

    def definitions(self, starts: Sequence[Sequence[Value]] = ()) -> list[Definition]:
        answers = [self.answers(it) for it in self.questions if not it.is_about_steps]
        steps = bullets("\\/", [self.labelled(it) for it in self.machine.spec.actions])
        start = bullets("\\/", [*map(self.state, starts)]) if starts else Text("Init")
        return [
            define(self.initial, bullets("/\\", [start, self.line("initial", "")])),
            define(self.report, self.line("state", "", *answers)),
            define(self.steps, steps, "These only print: the search follows Next."),
            define(self.next, bullets("/\\", [Text("Next"), self.line("next", "'")])),
        ]

    def state(self, values: Sequence[Value]) -> Text:
        names, terms = self.machine.names, []
        for variable, value in zip(self.machine.spec.variables, values, strict=True):
            text = constant(value, variable.type, names).within(ATOM)
            terms.append(Text(beside(f"{names.member(variable.name)} = ", text)))
        return bullets("/\\", terms)

    def line(self, word: str, prime: str, *more: str) -> Text:
        names = self.machine.names
        form = """IF {0}' = {0} THEN "" ELSE ToString({0}')""" if prime else "ToString({0})"
        variables = (form.format(names.member(it.name)) for it in self.machine.spec.variables)
        # TLC never frees a string, so these are not joined into one.
        fields = [f'"{word}"', *variables, *(call("ToString", it).text for it in more)]
        return call("PrintT", sequence(fields).text)

    def labelled(self, action: ir.Action) -> Text:
        printer = self.machine.printer
        answers = [
            beside("IF vars' = vars THEN TRUE ELSE ", printer.text(question.body))
            for question in self.questions
            if question.is_about_steps
        ]
        position = str(self.machine.spec.actions.index(action))
        with printer.binding(action.args) as args:
            line = self.line("step", "'", position, sequence(args).text, *answers)
            body = bullets("/\\", [printer.guarded_step(action, *args), line, Text("FALSE")])
            return printer.quantified("\\E", action.choices, body)

    def answers(self, question: Question) -> str:
        machine, printer, subject = self.machine, self.machine.printer, question.declaration
        if question.role == "checked":
            return f"{{<< <<>>, {machine.invariant(subject.name)}>>}}"
        if question.role == "goal":
            assert isinstance(question.body, ir.Call)
            goal = machine.names.function(question.body.function)
            pairs = []
            for values in self.live[subject]:
                given = zip(values, subject.args, strict=True)
                args = [constant(it, var.type, machine.names).text for it, var in given]
                pairs.append(sequence([sequence(args).text, call(goal, *args).text]).text)
            return enclosed("{", pairs, "}")
        with printer.binding(subject.args) as args:
            pair = sequence([sequence(args).text, printer.text(question.body)])
            found = beside("{", pair.text, "}")
            for choice in reversed(subject.choices):
                bound = printer.text(build.pack(choice.vars))
                source = printer.as_set(choice.source).within(OPERATION)
                found = beside("UNION {(", found, f") : {bound} \\in ", source, "}")
        return found
