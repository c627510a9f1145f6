"""The TLA+ back end: a module for each machine, and a model for each instance."""

from translator.tla.machine import MachineModule, machine_of
from translator.tla.models import Model, model, scenario_model
from translator.tla.stored import spec_files
from translator.tla.temporal import Shape

__all__ = ["MachineModule", "Model", "Shape", "machine_of", "model", "scenario_model", "spec_files"]
