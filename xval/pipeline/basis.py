"""What a spec's results rest on, as data: its assumptions, its bounds and its instances."""

from translator import ir
from translator.ir.datatypes import TableType
from translator.ir.instances import describe
from translator.ir.values import show
from xval.checks.notes import contract_terms, left_out
from xval.reports.results import Basis, ContractTerms, Described, InstanceShape


def basis_of(spec: ir.Spec, *, deep: bool) -> Basis:
    instances = (*spec.instances, *spec.simulated)
    basis = Basis(
        assumptions=[_described(it) for it in spec.assumptions],
        contracts=[
            ContractTerms(name=it.name, doc=it.doc, terms=contract_terms(it))
            for it in spec.contracts
        ],
        shapes={describe(spec, it): _shape(spec, it) for it in instances},
        left_out=left_out(spec, deep=deep),
    )
    if spec.constraint:
        basis["constraint"] = _described(spec.constraint)
    if spec.reduction:
        basis["reduction"] = _described(spec.reduction)
    return basis


def _described(declaration: ir.Declaration) -> Described:
    return Described(name=declaration.name, doc=declaration.doc)


def _shape(spec: ir.Spec, instance: ir.Instance) -> InstanceShape:
    shape = InstanceShape(counts={}, tables=[], values={}, reduced=instance.reduce)
    for parameter, (name, value) in zip(spec.parameters, instance.values, strict=True):
        if parameter.counts:
            shape["counts"][name] = value
        elif isinstance(parameter.type, TableType):
            shape["tables"].append(name)
        else:
            shape["values"][name] = show(value, parameter.type)
    return shape
