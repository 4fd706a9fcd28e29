"""Which arguments a model is given, in what form, and what to try for each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice

from shapecli import codes
from shapecli.findings import Finding
from shapecli.lang import Value
from shapecli.program.loader.call_text import CallText, is_name, unused
from shapecli.scan.inputs.containers import container_for
from shapecli.scan.inputs.guesses import Clues, Kind, Wanted, guesses_for
from shapecli.scan.inputs.parameters import Parameter, first_weight, layers_of, state_makers
from shapecli.scan.inputs.probe import Trial
from shapecli.scan.inputs.settling import with_sizes
from shapecli.scan.usage import Usage
from shapecli.static.annotations import arrays_in
from shapecli.static.examples import Argument, TensorText


class Layout:
    """An argument has one list of `guesses`, or one for each item. The methods take one pick from each."""

    def __init__(
        self,
        call: CallText,
        model: Value,
        parameters: Sequence[Parameter],
        example: Mapping[int | str, TensorText],
    ) -> None:
        self._weight = first_weight(model)
        self.names: list[str] = []
        self._forms: list[str] = []  # of the arguments, each for `str.format` with so many guesses
        self._counts: list[int] = []
        self.guesses: list[list[Argument]] = []
        self._examples: list[TensorText | None] = []
        self.left_out: list[Parameter] = []
        usages = (
            usage for p in parameters if p.is_required and p.container for _, usage in p.container.leaves
        )
        makers = [f"{call.model}.{name}" for name in state_makers(model)]
        clues = Clues(layers_of(model), makers, any(usage.is_index for usage in usages))
        taken = {*call.taken, call.model, "torch", "nn"}
        for position, parameter in enumerate(parameters):
            seen = example.get(position, example.get(parameter.name))
            if parameter.is_required or seen or not position:
                by_keyword = parameter.is_keyword_only or position > len(self._forms)
                container = (not seen and parameter.container) or container_for(parameter.name, Usage())
                self._forms.append(f"{parameter.name}=" * by_keyword + container.form)
                self._counts.append(len(container.leaves))
                for leaf, usage in container.leaves:
                    name = unused(leaf if is_name(leaf) else parameter.name, taken)
                    annotation = parameter.annotation if container.form == "{}" else ""
                    known = [Kind(seen.dtype, len(seen.sizes))] if seen else []
                    earlier = [tensor for guesses in self.guesses for tensor in guesses[0].tensors]
                    self.guesses.append(guesses_for(Wanted(name, annotation, usage, known), clues, earlier))
                    self.names.append(leaf)
                    self._examples.append(seen)
            elif parameter.may_be_none:
                self.left_out.append(parameter)
        self.is_annotated = any(arrays_in(parameters[0].annotation))

    def texts(self, arguments: Sequence[Argument]) -> list[str]:
        texts = (argument.text for argument in arguments)
        return [form.format(*islice(texts, count)) for form, count in zip(self._forms, self._counts)]

    def tensors(self, arguments: Sequence[Argument]) -> dict[str, TensorText]:
        """On the device of the model's weights, and with their kind of float."""
        tensors = {name: tensor for argument in arguments for name, tensor in argument.tensors.items()}
        if (weight := self._weight) is None:
            return tensors
        return {
            name: TensorText(weight.dtype.short if t.dtype == "f32" else t.dtype, t.sizes, str(weight.device))
            for name, t in tensors.items()
        }

    def wants_a_gpu(self, error: Finding) -> bool:
        """The code puts tensors there while its weights stay behind. No other input mends that."""
        is_on_cpu = self._weight is not None and str(self._weight.device) == "cpu"
        return is_on_cpu and error.code == codes.DEVICE_MISMATCH

    def oddness(self, arguments: Sequence[Argument], trial: Trial) -> int:
        """Broadcasting lets wrong guesses through. The right ones share a batch, and add few dimensions."""
        shapes = [t.sizes for t in with_sizes(self.tensors(arguments), trial.sizes).values()] or [()]
        batches = [shape[0] if shape else "1" for shape in shapes]
        constants = [a for a, guesses in zip(arguments, self.guesses) if guesses[0].tensors and not a.tensors]
        oddness = (
            3 * batches[0].isdigit() + sum(batch != batches[0] for batch in batches) + 2 * len(constants)
        )
        oddness += batches[0].isidentifier() and batches[0] in shapes[0][1:]  # it was taken for another axis
        oddness += shapes[0][2:].count("1")  # axes that were not needed
        return oddness + max(0, trial.rank - max(len(shapes[0]), 4))

    def example_sizes(self, arguments: Sequence[Argument]) -> dict[str, int]:
        return {
            name: int(size)
            for argument, seen in zip(arguments, self._examples)
            for tensor in argument.tensors.values()
            if seen and len(seen.sizes) == len(tensor.sizes)
            for name, size in zip(tensor.sizes[1:], seen.sizes[1:])
            if size.isdigit() and name.isidentifier()
        }
