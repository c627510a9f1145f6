-- Found by xval prove. Do not edit.
import TwoPhaseCommit.Generated.Claims
import Xval.Auto.Equality
import Xval.Auto.Members

set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.constructorNameAsVariable false
set_option synthInstance.maxSize 4096
set_option maxRecDepth 4096

namespace TwoPhaseCommit.Found
open Xval

/-- No manager commits while another aborts. -/
def Lemma.consistent {p : Params} (s : State p) : Prop :=
  ∀ (r : Fin p.managers) (s_2 : Fin p.managers),
    ¬(s.work.get r = Work.committed ∧ s.work.get s_2 = Work.aborted)

def Lemma.lemma_decision_sent {p : Params} (s : State p) : Prop :=
  ¬(@Message.Abort p.managers ∈ s.sent) ∨ s.decision = Decision.abort

def Lemma.lemma_decision_sent_2 {p : Params} (s : State p) : Prop :=
  ¬(@Message.Commit p.managers ∈ s.sent) ∨ s.decision = Decision.commit

def Lemma.lemma_prepared_work {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.managers),
    m ∈ s.sent →
    m.isPrepared = true ∧ s.decision = Decision.undecided →
    s.work.get m.sender = Work.prepared

def Lemma.lemma_work {p : Params} (s : State p) : Prop :=
  ∀ (m : Fin p.managers),
    s.work.get m = Work.working →
    ∀ (m2 : Fin p.managers), ¬(s.work.get m2 = Work.committed)

def Lemma.lemma_work_decision {p : Params} (s : State p) : Prop :=
  ∀ (m : Fin p.managers),
    m ∈ s.heard → s.decision = Decision.undecided → s.work.get m = Work.prepared

def Lemma.lemma_work_decision_2 {p : Params} (s : State p) : Prop :=
  ∀ (m : Fin p.managers),
    s.work.get m = Work.committed → s.decision = Decision.commit

def Lemma.lemma_work_sent {p : Params} (s : State p) : Prop :=
  ∀ (m : Fin p.managers),
    @Message.Commit p.managers ∈ s.sent → ¬(s.work.get m = Work.aborted)

def Lemma.lemma_work_sent_2 {p : Params} (s : State p) : Prop :=
  ∀ (m : Fin p.managers),
    @Message.Commit p.managers ∈ s.sent → ¬(s.work.get m = Work.working)

def Lemma.heard_in_order {p : Params} (s : State p) : Prop :=
  Auto.InOrder s.heard

noncomputable def Part.tabulate_1 (p : Params) : Table p.managers Work :=
  Table.of (n := p.managers) (fun k => Work.working)

def Step.start {p : Params} (s' : State p) : Prop :=
  s'.work = Part.tabulate_1 p ∧
  s'.decision = Decision.undecided ∧
  s'.heard = (∅ : FinSet (Fin p.managers)) ∧
  s'.sent = (∅ : FinSet (Message p.managers))

def Step.hear_prepared {p : Params} (s s' : State p) (m₀ : Message p.managers) : Prop :=
  s' = { s with heard := s'.heard } ∧
  (m₀ ∈ s.sent ∧ m₀.isPrepared = true) ∧
  s.decision = Decision.undecided ∧
  s'.work = s.work ∧
  s'.decision = s.decision ∧
  s'.heard = s.heard.add m₀.sender ∧ s'.sent = s.sent

def Step.decide_commit {p : Params} (s s' : State p) : Prop :=
  s' = { s with decision := s'.decision, sent := s'.sent } ∧
  (s.decision = Decision.undecided ∧
   Auto.Same s.heard (FinSet.of (List.finRange p.managers))) ∧
  s'.work = s.work ∧
  s'.decision = Decision.commit ∧
  s'.heard = s.heard ∧ s'.sent = s.sent.add (@Message.Commit p.managers)

def Step.decide_abort {p : Params} (s s' : State p) : Prop :=
  s' = { s with decision := s'.decision, sent := s'.sent } ∧
  s.decision = Decision.undecided ∧
  s'.work = s.work ∧
  s'.decision = Decision.abort ∧
  s'.heard = s.heard ∧ s'.sent = s.sent.add (@Message.Abort p.managers)

def Step.prepare {p : Params} (s s' : State p) (r₀ : Fin p.managers) : Prop :=
  s' = { s with work := s'.work, sent := s'.sent } ∧
  s.work.get r₀ = Work.working ∧
  s'.work = s.work.set r₀ Work.prepared ∧
  s'.decision = s.decision ∧
  s'.heard = s.heard ∧ s'.sent = s.sent.add (@Message.Prepared p.managers r₀)

/-- A manager that has not prepared may abort by itself. -/
def Step.give_up {p : Params} (s s' : State p) (r₀ : Fin p.managers) : Prop :=
  s' = { s with work := s'.work } ∧
  s.work.get r₀ = Work.working ∧
  s'.work = s.work.set r₀ Work.aborted ∧
  s'.decision = s.decision ∧ s'.heard = s.heard ∧ s'.sent = s.sent

def Step.hear_commit {p : Params} (s s' : State p) (r₀ : Fin p.managers) : Prop :=
  s' = { s with work := s'.work } ∧
  @Message.Commit p.managers ∈ s.sent ∧
  s'.work = s.work.set r₀ Work.committed ∧
  s'.decision = s.decision ∧ s'.heard = s.heard ∧ s'.sent = s.sent

def Step.hear_abort {p : Params} (s s' : State p) (r₀ : Fin p.managers) : Prop :=
  s' = { s with work := s'.work } ∧
  @Message.Abort p.managers ∈ s.sent ∧
  s'.work = s.work.set r₀ Work.aborted ∧
  s'.decision = s.decision ∧ s'.heard = s.heard ∧ s'.sent = s.sent

/-- What a proof by hand may assume. -/
structure Lemmas' {p : Params} (s : State p) : Prop where
  consistent : Lemma.consistent s
  lemma_decision_sent : Lemma.lemma_decision_sent s
  lemma_decision_sent_2 : Lemma.lemma_decision_sent_2 s
  lemma_prepared_work : Lemma.lemma_prepared_work s
  lemma_work : Lemma.lemma_work s
  lemma_work_decision : Lemma.lemma_work_decision s
  lemma_work_decision_2 : Lemma.lemma_work_decision_2 s
  lemma_work_sent : Lemma.lemma_work_sent s
  lemma_work_sent_2 : Lemma.lemma_work_sent_2 s
  heard_in_order : Lemma.heard_in_order s

end TwoPhaseCommit.Found
