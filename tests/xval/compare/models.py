"""A hand-written model of the lock in `tests.projects`, and its .cfg file."""

MUTEX = r"""Notes may stand above the module: VARIABLE none
---- MODULE Lock ----
(* VARIABLES in a comment (* even a nested one *) are no VARIABLES either *)
EXTENDS Naturals
CONSTANT Nodes
VARIABLES Holders, \* who is inside
          count
vars == <<Holders, count>>
Start == Holders = {} /\ count = 0
Take(i) == count = 0 /\ Holders' = {i} /\ count' = 1
Give(i) == Holders' = Holders \ {i} /\ count' = count - 1
Step == (\E i \in Nodes : Take(i)) \/ (\E i \in Holders : Give(i))
Spec == Start /\ [][Step]_vars /\ WF_vars(Step)
Small == count <= 1
Free == CASE count = 0 -> TRUE [] OTHER -> FALSE
Freed == []<>Free
====
"""
MUTEX_CONFIG = "CONSTANT Nodes = {a, b}\nSPECIFICATION Spec\nINVARIANT Small\nPROPERTY Freed\n"
