-- Found by xval prove. Do not edit.
import TwoPhaseCommit.Found.Lemmas
import Xval.Auto.Logic
import Xval.Auto.Members
import Xval.Auto.Values

set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.constructorNameAsVariable false
set_option synthInstance.maxSize 4096
set_option maxRecDepth 4096

namespace TwoPhaseCommit.Found
open Xval

theorem Part.tabulate_1_get (p : Params) (k : Fin p.managers) :
    (Part.tabulate_1 p).get k = Work.working :=
  Table.get_of _ _

theorem Message.Prepared_eq' (p : Params) :
    ∀ (whole' : Message p.managers),
      whole'.isPrepared = true →
      whole' = @Message.Prepared p.managers whole'.sender := by
  intro whole
  cases whole
  · exact fun _ => rfl
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun h => absurd h Bool.false_ne_true

theorem commit_iff' {p : Params} {s' : State p} {x₀ : Table p.managers Work} {x₁ : Decision} {x₂ : FinSet (Fin p.managers)} {x₃ : FinSet (Message p.managers)} :
    some (State.mk x₀ x₁ x₂ x₃) = some s' ↔ s'.work = x₀ ∧ s'.decision = x₁ ∧ s'.heard = x₂ ∧ s'.sent = x₃ := by
  cases s'
  rw [Option.some.injEq, eq_comm, State.mk.injEq]

theorem start_taken' {p : Params} (s' : State p)
    (h : (start p = some s')) : Step.start s' :=
  Auto.forth h commit_iff'

theorem hear_prepared_taken' {p : Params} (s s' : State p) (m₀ : Message p.managers)
    (h : step s (.hear_prepared m₀) = some s') : Step.hear_prepared s s' m₀ :=
  And.intro
    ((show Auto.After (step s (.hear_prepared m₀)) fun s' => s' = { s with heard := s'.heard } from
        Auto.after_ite
          (Auto.after_ite (Auto.after_some rfl) Auto.after_none) Auto.after_none)
       s' h)
    (Auto.forth
       h
       (Auto.require_iff
          (Auto.in_set_filter Iff.rfl Iff.rfl) (Auto.require_iff Iff.rfl commit_iff')))

theorem decide_commit_taken' {p : Params} (s s' : State p)
    (h : step s .decide_commit = some s') : Step.decide_commit s s' :=
  And.intro
    ((show Auto.After (step s .decide_commit) fun s' => s' = { s with decision := s'.decision, sent := s'.sent } from
        Auto.after_ite (Auto.after_some rfl) Auto.after_none)
       s' h)
    (Auto.forth h (Auto.require_iff Iff.rfl commit_iff'))

theorem decide_abort_taken' {p : Params} (s s' : State p)
    (h : step s .decide_abort = some s') : Step.decide_abort s s' :=
  And.intro
    ((show Auto.After (step s .decide_abort) fun s' => s' = { s with decision := s'.decision, sent := s'.sent } from
        Auto.after_ite (Auto.after_some rfl) Auto.after_none)
       s' h)
    (Auto.forth h (Auto.require_iff Iff.rfl commit_iff'))

theorem prepare_taken' {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (h : step s (.prepare r₀) = some s') : Step.prepare s s' r₀ :=
  And.intro
    ((show Auto.After (step s (.prepare r₀)) fun s' => s' = { s with work := s'.work, sent := s'.sent } from
        Auto.after_ite (Auto.after_some rfl) Auto.after_none)
       s' h)
    (Auto.forth h (Auto.require_iff Iff.rfl commit_iff'))

theorem give_up_taken' {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (h : step s (.give_up r₀) = some s') : Step.give_up s s' r₀ :=
  And.intro
    ((show Auto.After (step s (.give_up r₀)) fun s' => s' = { s with work := s'.work } from
        Auto.after_ite (Auto.after_some rfl) Auto.after_none)
       s' h)
    (Auto.forth h (Auto.require_iff Iff.rfl commit_iff'))

theorem hear_commit_taken' {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (h : step s (.hear_commit r₀) = some s') : Step.hear_commit s s' r₀ :=
  And.intro
    ((show Auto.After (step s (.hear_commit r₀)) fun s' => s' = { s with work := s'.work } from
        Auto.after_ite (Auto.after_some rfl) Auto.after_none)
       s' h)
    (Auto.forth h (Auto.require_iff Iff.rfl commit_iff'))

theorem hear_abort_taken' {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (h : step s (.hear_abort r₀) = some s') : Step.hear_abort s s' r₀ :=
  And.intro
    ((show Auto.After (step s (.hear_abort r₀)) fun s' => s' = { s with work := s'.work } from
        Auto.after_ite (Auto.after_some rfl) Auto.after_none)
       s' h)
    (Auto.forth h (Auto.require_iff Iff.rfl commit_iff'))

section
seal Part.tabulate_1 FinSet.add FinSet.of FinSet.size Table.get Table.set Py.get

theorem start_gives_consistent
    {p : Params} (s' : State p) (step' : Step.start s') : Lemma.consistent s' :=
  fun r₁ s_2₂ => fun h₃ =>
  Auto.clash
    ((Part.tabulate_1_get p) r₁)
    (Auto.differ
       (show ¬(Work.committed = Work.working) from
          fun h₄ => Auto.distinct h₄ (·.ctorIdx) rfl)
       (Eq.trans (Eq.symm (And.left h₃)) (congr (congrArg _ (And.left step')) rfl))
       rfl)

theorem prepare_keeps_consistent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (consistent_holds' : Lemma.consistent s)
    (step' : Step.prepare s s' r₀)
    : Lemma.consistent s' :=
  fun r₁ s_2₂ => fun h₃ =>
  have h₄ := Auto.table_set s.work r₀ Work.prepared
  have h₅ := And.left (And.right step'.2)
  have h₆ := And.left h₃
  have h₇ := And.right h₃
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm h₄)
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.prepared s_2₂)
                   (Auto.differ_swapped
                      (Auto.nand_right
                         (consistent_holds' r₁ s_2₂)
                         (Classical.byContradiction fun h₈ =>
                            Auto.distinct
                              (Eq.trans
                                 (Eq.trans
                                    (Eq.symm h₄)
                                    (congr
                                       (congrArg _ (Eq.symm h₅))
                                       (Eq.symm
                                          (Or.resolve_right
                                             (Auto.table_other s.work r₀ Work.prepared r₁)
                                             (Auto.differ_swapped
                                                h₈ rfl (Eq.trans (Eq.symm h₆) (congr (congrArg _ h₅) rfl)))))))
                                 h₆)
                              (·.ctorIdx)
                              rfl))
                      rfl
                      (Eq.trans (Eq.symm h₇) (congr (congrArg _ h₅) rfl)))))))
       h₇)
    (·.ctorIdx)
    rfl

theorem give_up_keeps_consistent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_holds' : Lemma.lemma_work s)
    (step' : Step.give_up s s' r₀)
    : Lemma.consistent s' :=
  fun r₁ s_2₂ => fun h₃ =>
  have h₄ := And.left (And.right step'.2)
  have h₅ := And.left h₃
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.aborted))
          (congr
             (congrArg _ (Eq.symm h₄))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.aborted r₁)
                   (Auto.differ_swapped
                      (lemma_work_holds' r₀ (And.left step'.2) r₁)
                      rfl
                      (Eq.trans (Eq.symm h₅) (congr (congrArg _ h₄) rfl)))))))
       h₅)
    (·.ctorIdx)
    rfl

theorem hear_commit_keeps_consistent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_holds' : Lemma.lemma_work_sent s)
    (step' : Step.hear_commit s s' r₀)
    : Lemma.consistent s' :=
  fun r₁ s_2₂ => fun h₃ =>
  have h₄ := And.left (And.right step'.2)
  have h₅ := And.right h₃
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.committed))
          (congr
             (congrArg _ (Eq.symm h₄))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.committed s_2₂)
                   (Auto.differ_swapped
                      (lemma_work_sent_holds' s_2₂ (And.left step'.2))
                      rfl
                      (Eq.trans (Eq.symm h₅) (congr (congrArg _ h₄) rfl)))))))
       h₅)
    (·.ctorIdx)
    rfl

theorem hear_abort_keeps_consistent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_holds' : Lemma.lemma_decision_sent s)
    (lemma_work_decision_2_holds' : Lemma.lemma_work_decision_2 s)
    (step' : Step.hear_abort s s' r₀)
    : Lemma.consistent s' :=
  fun r₁ s_2₂ => fun h₃ =>
  have h₄ := And.left (And.right step'.2)
  have h₅ := And.left h₃
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.aborted))
          (congr
             (congrArg _ (Eq.symm h₄))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.aborted r₁)
                   (Auto.differ_swapped
                      (Auto.contrapose
                         (lemma_work_decision_2_holds' r₁)
                         (Auto.differ
                            (show ¬(Decision.abort = Decision.commit) from
                               fun h₆ => Auto.distinct h₆ (·.ctorIdx) rfl)
                            (Eq.symm
                               (Or.resolve_left
                                  lemma_decision_sent_holds' (Auto.not_not_of (And.left step'.2))))
                            rfl))
                      rfl
                      (Eq.trans (Eq.symm h₅) (congr (congrArg _ h₄) rfl)))))))
       h₅)
    (·.ctorIdx)
    rfl

theorem start_gives_lemma_work
    {p : Params} (s' : State p) (step' : Step.start s') : Lemma.lemma_work s' :=
  fun m₁ h₂ m2₃ => fun h₄ =>
  Auto.clash
    ((Part.tabulate_1_get p) m2₃)
    (Auto.differ
       (show ¬(Work.committed = Work.working) from
          fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl)
       (Eq.trans (Eq.symm h₄) (congr (congrArg _ (And.left step')) rfl))
       rfl)

theorem prepare_keeps_lemma_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_holds' : Lemma.lemma_work s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_work s' :=
  fun m₁ h₂ m2₃ => fun h₄ =>
  have h₅ := And.left (And.right step'.2)
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.prepared))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.prepared m2₃)
                   (Auto.differ_swapped
                      (lemma_work_holds' r₀ (And.left step'.2) m2₃)
                      rfl
                      (Eq.trans (Eq.symm h₄) (congr (congrArg _ h₅) rfl)))))))
       h₄)
    (·.ctorIdx)
    rfl

theorem give_up_keeps_lemma_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_holds' : Lemma.lemma_work s)
    (step' : Step.give_up s s' r₀)
    : Lemma.lemma_work s' :=
  fun m₁ h₂ m2₃ => fun h₄ =>
  have h₅ := And.left (And.right step'.2)
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.aborted))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.aborted m2₃)
                   (Auto.differ_swapped
                      (lemma_work_holds' r₀ (And.left step'.2) m2₃)
                      rfl
                      (Eq.trans (Eq.symm h₄) (congr (congrArg _ h₅) rfl)))))))
       h₄)
    (·.ctorIdx)
    rfl

theorem hear_commit_keeps_lemma_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_2_holds' : Lemma.lemma_work_sent_2 s)
    (step' : Step.hear_commit s s' r₀)
    : Lemma.lemma_work s' :=
  fun m₁ h₂ m2₃ => fun h₄ =>
  have h₅ := And.left (And.right step'.2)
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.committed))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.committed m₁)
                   (Auto.differ_swapped
                      (lemma_work_sent_2_holds' m₁ (And.left step'.2))
                      rfl
                      (Eq.trans (Eq.symm h₂) (congr (congrArg _ h₅) rfl)))))))
       h₂)
    (·.ctorIdx)
    rfl

theorem hear_abort_keeps_lemma_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_holds' : Lemma.lemma_work s)
    (step' : Step.hear_abort s s' r₀)
    : Lemma.lemma_work s' :=
  fun m₁ h₂ m2₃ => fun h₄ =>
  have h₅ := Auto.table_set s.work r₀ Work.aborted
  have h₆ := And.left (And.right step'.2)
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm h₅)
          (congr
             (congrArg _ (Eq.symm h₆))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.aborted m2₃)
                   (Auto.differ_swapped
                      ((lemma_work_holds' m₁
                          (Classical.byContradiction fun h₇ =>
                             Auto.distinct
                               (Eq.trans
                                  (Eq.trans
                                     (Eq.symm h₅)
                                     (congr
                                        (congrArg _ (Eq.symm h₆))
                                        (Eq.symm
                                           (Or.resolve_right
                                              (Auto.table_other s.work r₀ Work.aborted m₁)
                                              (Auto.differ_swapped
                                                 h₇ rfl (Eq.trans (Eq.symm h₂) (congr (congrArg _ h₆) rfl)))))))
                                  h₂)
                               (·.ctorIdx)
                               rfl))
                         m2₃)
                      rfl
                      (Eq.trans (Eq.symm h₄) (congr (congrArg _ h₆) rfl)))))))
       h₄)
    (·.ctorIdx)
    rfl

theorem start_gives_lemma_work_sent
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.lemma_work_sent s' :=
  fun m₁ h₂ => fun h₃ =>
  Auto.clash
    (Auto.mem_empty (@Message.Commit p.managers))
    (Auto.not_not_of
       (Auto.move
          h₂ (congr (congrArg _ (And.right (And.right (And.right step')))) rfl)))

theorem decide_commit_keeps_lemma_work_sent
    {p : Params} (s s' : State p)
    (lemma_work_decision_holds' : Lemma.lemma_work_decision s)
    (step' : Step.decide_commit s s')
    : Lemma.lemma_work_sent s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₈ := And.left step'.2
  Auto.clash
    (lemma_work_decision_holds' m₁
       (Auto.move
          (Iff.mpr (Auto.mem_of (List.finRange p.managers) m₁) (Auto.mem_nodes m₁))
          (congr
             (congrArg _
                (Eq.symm
                   (Iff.mp
                      (Auto.same_iff s.heard (FinSet.of (List.finRange p.managers)))
                      (And.right h₈))))
             rfl)))
    (Auto.not_implies
       (And.left h₈)
       (Auto.differ
          (show ¬(Work.aborted = Work.prepared) from
             fun h₉ => Auto.distinct h₉ (·.ctorIdx) rfl)
          (Eq.trans (Eq.symm h₃) (congr (congrArg _ (And.left (And.right step'.2))) rfl))
          rfl))

theorem decide_abort_keeps_lemma_work_sent
    {p : Params} (s s' : State p)
    (lemma_work_sent_holds' : Lemma.lemma_work_sent s)
    (step' : Step.decide_abort s s')
    : Lemma.lemma_work_sent s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₄ := And.right step'.2
  (Auto.contrapose
     (lemma_work_sent_holds' m₁)
     (Auto.not_not_of
        (Eq.trans (congr (congrArg _ (Eq.symm (And.left h₄))) rfl) h₃)))
    (Or.resolve_left
       (Iff.mp
          (Auto.mem_add s.sent (@Message.Abort p.managers) (@Message.Commit p.managers))
          (Auto.move h₂ (congr (congrArg _ (And.right (And.right (And.right h₄)))) rfl)))
       (fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl))

theorem prepare_keeps_lemma_work_sent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_holds' : Lemma.lemma_work_sent s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_work_sent s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₄ := And.right step'.2
  have h₅ := And.left h₄
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.prepared))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.prepared m₁)
                   (Auto.differ_swapped
                      (lemma_work_sent_holds' m₁
                         (Or.resolve_left
                            (Iff.mp
                               (Auto.mem_add s.sent (@Message.Prepared p.managers r₀)
                                  (@Message.Commit p.managers))
                               (Auto.move h₂ (congr (congrArg _ (And.right (And.right (And.right h₄)))) rfl)))
                            (fun h₆ => Auto.distinct h₆ (·.ctorIdx) rfl)))
                      rfl
                      (Eq.trans (Eq.symm h₃) (congr (congrArg _ h₅) rfl)))))))
       h₃)
    (·.ctorIdx)
    rfl

theorem give_up_keeps_lemma_work_sent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_2_holds' : Lemma.lemma_work_sent_2 s)
    (step' : Step.give_up s s' r₀)
    : Lemma.lemma_work_sent s' :=
  fun m₁ h₂ => fun h₃ =>
  Auto.clash
    (lemma_work_sent_2_holds' r₀)
    (Auto.not_implies
       (Auto.move
          h₂
          (congr
             (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl))
       (Auto.not_not_of (And.left step'.2)))

theorem hear_commit_keeps_lemma_work_sent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_holds' : Lemma.lemma_work_sent s)
    (step' : Step.hear_commit s s' r₀)
    : Lemma.lemma_work_sent s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₄ := And.left (And.right step'.2)
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.committed))
          (congr
             (congrArg _ (Eq.symm h₄))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.committed m₁)
                   (Auto.differ_swapped
                      (lemma_work_sent_holds' m₁ (And.left step'.2))
                      rfl
                      (Eq.trans (Eq.symm h₃) (congr (congrArg _ h₄) rfl)))))))
       h₃)
    (·.ctorIdx)
    rfl

theorem hear_abort_keeps_lemma_work_sent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_holds' : Lemma.lemma_decision_sent s)
    (lemma_decision_sent_2_holds' : Lemma.lemma_decision_sent_2 s)
    (step' : Step.hear_abort s s' r₀)
    : Lemma.lemma_work_sent s' :=
  fun m₁ h₂ => fun h₃ =>
  Auto.clash
    (Or.resolve_left
       lemma_decision_sent_2_holds'
       (Auto.not_not_of
          (Auto.move
             h₂
             (congr
                (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl))))
    (Auto.differ
       (show ¬(Decision.abort = Decision.commit) from
          fun h₄ => Auto.distinct h₄ (·.ctorIdx) rfl)
       (Eq.symm
          (Or.resolve_left
             lemma_decision_sent_holds' (Auto.not_not_of (And.left step'.2))))
       rfl)

theorem start_gives_lemma_decision_sent
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.lemma_decision_sent s' :=
  Classical.byContradiction fun h₁ =>
  Auto.clash
    (Auto.mem_empty (@Message.Abort p.managers))
    (Auto.not_not_of
       (Auto.move
          (Auto.not_not (Auto.nor_left h₁))
          (congr (congrArg _ (And.right (And.right (And.right step')))) rfl)))

theorem decide_commit_keeps_lemma_decision_sent
    {p : Params} (s s' : State p)
    (lemma_decision_sent_holds' : Lemma.lemma_decision_sent s)
    (step' : Step.decide_commit s s')
    : Lemma.lemma_decision_sent s' :=
  Classical.byContradiction fun h₁ =>
  Auto.clash
    (Iff.mp
       (Auto.mem_add s.sent (@Message.Commit p.managers) (@Message.Abort p.managers))
       (Auto.move
          (Auto.not_not (Auto.nor_left h₁))
          (congr
             (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl)))
    (Auto.nor_of
       (fun h₆ => Auto.distinct h₆ (·.ctorIdx) rfl)
       (Or.resolve_right
          lemma_decision_sent_holds'
          (Auto.differ
             (show ¬(Decision.undecided = Decision.abort) from
                fun h₇ => Auto.distinct h₇ (·.ctorIdx) rfl)
             (Eq.symm (And.left (And.left step'.2)))
             rfl)))

theorem decide_abort_keeps_lemma_decision_sent
    {p : Params} (s s' : State p)
    (step' : Step.decide_abort s s')
    : Lemma.lemma_decision_sent s' :=
  Classical.byContradiction fun h₁ =>
  Auto.nor_right h₁ (And.left (And.right (And.right step'.2)))

theorem prepare_keeps_lemma_decision_sent
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_holds' : Lemma.lemma_decision_sent s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_decision_sent s' :=
  Classical.byContradiction fun h₁ =>
  have h₂ := And.right (And.right step'.2)
  Auto.clash
    (Iff.mp
       (Auto.mem_add s.sent (@Message.Prepared p.managers r₀)
          (@Message.Abort p.managers))
       (Auto.move
          (Auto.not_not (Auto.nor_left h₁))
          (congr (congrArg _ (And.right (And.right h₂))) rfl)))
    (Auto.nor_of
       (fun h₃ => Auto.distinct h₃ (·.ctorIdx) rfl)
       (Or.resolve_right
          lemma_decision_sent_holds'
          (Auto.differ (Auto.nor_right h₁) (And.left h₂) rfl)))

theorem start_gives_lemma_work_decision_2
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.lemma_work_decision_2 s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  Auto.clash
    ((Part.tabulate_1_get p) m₁)
    (Auto.differ
       (show ¬(Work.committed = Work.working) from
          fun h₄ => Auto.distinct h₄ (·.ctorIdx) rfl)
       (Eq.trans (Eq.symm h₂) (congr (congrArg _ (And.left step')) rfl))
       rfl)

theorem decide_commit_keeps_lemma_work_decision_2
    {p : Params} (s s' : State p)
    (step' : Step.decide_commit s s')
    : Lemma.lemma_work_decision_2 s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  Auto.clash (And.left (And.right (And.right step'.2))) h₃

theorem decide_abort_keeps_lemma_work_decision_2
    {p : Params} (s s' : State p)
    (lemma_work_decision_2_holds' : Lemma.lemma_work_decision_2 s)
    (step' : Step.decide_abort s s')
    : Lemma.lemma_work_decision_2 s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  Auto.clash
    (lemma_work_decision_2_holds' m₁)
    (Auto.not_implies
       (Eq.trans (congr (congrArg _ (Eq.symm (And.left (And.right step'.2)))) rfl) h₂)
       (Auto.differ
          (show ¬(Decision.undecided = Decision.commit) from
             fun h₄ => Auto.distinct h₄ (·.ctorIdx) rfl)
          (Eq.symm (And.left step'.2))
          rfl))

theorem prepare_keeps_lemma_work_decision_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_decision_2_holds' : Lemma.lemma_work_decision_2 s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_work_decision_2 s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  have h₄ := And.right step'.2
  have h₅ := And.left h₄
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.prepared))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.prepared m₁)
                   (Auto.differ_swapped
                      (Auto.contrapose
                         (lemma_work_decision_2_holds' m₁)
                         (Auto.differ
                            (show ¬(s'.decision = Decision.commit) from h₃)
                            (And.left (And.right h₄))
                            rfl))
                      rfl
                      (Eq.trans (Eq.symm h₂) (congr (congrArg _ h₅) rfl)))))))
       h₂)
    (·.ctorIdx)
    rfl

theorem give_up_keeps_lemma_work_decision_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_decision_2_holds' : Lemma.lemma_work_decision_2 s)
    (step' : Step.give_up s s' r₀)
    : Lemma.lemma_work_decision_2 s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  have h₄ := And.right step'.2
  have h₅ := And.left h₄
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.aborted))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.aborted m₁)
                   (Auto.differ_swapped
                      (Auto.contrapose
                         (lemma_work_decision_2_holds' m₁)
                         (Auto.differ
                            (show ¬(s'.decision = Decision.commit) from h₃)
                            (And.left (And.right h₄))
                            rfl))
                      rfl
                      (Eq.trans (Eq.symm h₂) (congr (congrArg _ h₅) rfl)))))))
       h₂)
    (·.ctorIdx)
    rfl

theorem hear_commit_keeps_lemma_work_decision_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_2_holds' : Lemma.lemma_decision_sent_2 s)
    (step' : Step.hear_commit s s' r₀)
    : Lemma.lemma_work_decision_2 s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  Auto.clash
    (Or.resolve_left
       lemma_decision_sent_2_holds' (Auto.not_not_of (And.left step'.2)))
    (Auto.differ
       (show ¬(s'.decision = Decision.commit) from h₃)
       (And.left (And.right (And.right step'.2)))
       rfl)

theorem hear_abort_keeps_lemma_work_decision_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_decision_2_holds' : Lemma.lemma_work_decision_2 s)
    (step' : Step.hear_abort s s' r₀)
    : Lemma.lemma_work_decision_2 s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  have h₄ := And.right step'.2
  have h₅ := And.left h₄
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.aborted))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.aborted m₁)
                   (Auto.differ_swapped
                      (Auto.contrapose
                         (lemma_work_decision_2_holds' m₁)
                         (Auto.differ
                            (show ¬(s'.decision = Decision.commit) from h₃)
                            (And.left (And.right h₄))
                            rfl))
                      rfl
                      (Eq.trans (Eq.symm h₂) (congr (congrArg _ h₅) rfl)))))))
       h₂)
    (·.ctorIdx)
    rfl

theorem start_gives_lemma_work_sent_2
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.lemma_work_sent_2 s' :=
  fun m₁ h₂ => fun h₃ =>
  Auto.clash
    (Auto.mem_empty (@Message.Commit p.managers))
    (Auto.not_not_of
       (Auto.move
          h₂ (congr (congrArg _ (And.right (And.right (And.right step')))) rfl)))

theorem decide_commit_keeps_lemma_work_sent_2
    {p : Params} (s s' : State p)
    (lemma_work_decision_holds' : Lemma.lemma_work_decision s)
    (step' : Step.decide_commit s s')
    : Lemma.lemma_work_sent_2 s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₈ := And.left step'.2
  Auto.clash
    (lemma_work_decision_holds' m₁
       (Auto.move
          (Iff.mpr (Auto.mem_of (List.finRange p.managers) m₁) (Auto.mem_nodes m₁))
          (congr
             (congrArg _
                (Eq.symm
                   (Iff.mp
                      (Auto.same_iff s.heard (FinSet.of (List.finRange p.managers)))
                      (And.right h₈))))
             rfl)))
    (Auto.not_implies
       (And.left h₈)
       (Auto.differ
          (show ¬(Work.working = Work.prepared) from
             fun h₉ => Auto.distinct h₉ (·.ctorIdx) rfl)
          (Eq.trans (Eq.symm h₃) (congr (congrArg _ (And.left (And.right step'.2))) rfl))
          rfl))

theorem decide_abort_keeps_lemma_work_sent_2
    {p : Params} (s s' : State p)
    (lemma_work_sent_2_holds' : Lemma.lemma_work_sent_2 s)
    (step' : Step.decide_abort s s')
    : Lemma.lemma_work_sent_2 s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₄ := And.right step'.2
  (Auto.contrapose
     (lemma_work_sent_2_holds' m₁)
     (Auto.not_not_of
        (Eq.trans (congr (congrArg _ (Eq.symm (And.left h₄))) rfl) h₃)))
    (Or.resolve_left
       (Iff.mp
          (Auto.mem_add s.sent (@Message.Abort p.managers) (@Message.Commit p.managers))
          (Auto.move h₂ (congr (congrArg _ (And.right (And.right (And.right h₄)))) rfl)))
       (fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl))

theorem prepare_keeps_lemma_work_sent_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_2_holds' : Lemma.lemma_work_sent_2 s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_work_sent_2 s' :=
  fun m₁ h₂ => fun h₃ =>
  (Auto.contrapose
     (lemma_work_sent_2_holds' r₀) (Auto.not_not_of (And.left step'.2)))
    (Or.resolve_left
       (Iff.mp
          (Auto.mem_add s.sent (@Message.Prepared p.managers r₀)
             (@Message.Commit p.managers))
          (Auto.move
             h₂
             (congr
                (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl)))
       (fun h₄ => Auto.distinct h₄ (·.ctorIdx) rfl))

theorem give_up_keeps_lemma_work_sent_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_2_holds' : Lemma.lemma_work_sent_2 s)
    (step' : Step.give_up s s' r₀)
    : Lemma.lemma_work_sent_2 s' :=
  fun m₁ h₂ => fun h₃ =>
  Auto.clash
    (lemma_work_sent_2_holds' r₀)
    (Auto.not_implies
       (Auto.move
          h₂
          (congr
             (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl))
       (Auto.not_not_of (And.left step'.2)))

theorem hear_commit_keeps_lemma_work_sent_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_2_holds' : Lemma.lemma_work_sent_2 s)
    (step' : Step.hear_commit s s' r₀)
    : Lemma.lemma_work_sent_2 s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₄ := And.left (And.right step'.2)
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.committed))
          (congr
             (congrArg _ (Eq.symm h₄))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.committed m₁)
                   (Auto.differ_swapped
                      (lemma_work_sent_2_holds' m₁ (And.left step'.2))
                      rfl
                      (Eq.trans (Eq.symm h₃) (congr (congrArg _ h₄) rfl)))))))
       h₃)
    (·.ctorIdx)
    rfl

theorem hear_abort_keeps_lemma_work_sent_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_sent_2_holds' : Lemma.lemma_work_sent_2 s)
    (step' : Step.hear_abort s s' r₀)
    : Lemma.lemma_work_sent_2 s' :=
  fun m₁ h₂ => fun h₃ =>
  have h₄ := And.right step'.2
  have h₅ := And.left h₄
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm (Auto.table_set s.work r₀ Work.aborted))
          (congr
             (congrArg _ (Eq.symm h₅))
             (Eq.symm
                (Or.resolve_right
                   (Auto.table_other s.work r₀ Work.aborted m₁)
                   (Auto.differ_swapped
                      (lemma_work_sent_2_holds' m₁
                         (Auto.move h₂ (congr (congrArg _ (And.right (And.right (And.right h₄)))) rfl)))
                      rfl
                      (Eq.trans (Eq.symm h₃) (congr (congrArg _ h₅) rfl)))))))
       h₃)
    (·.ctorIdx)
    rfl

theorem start_gives_lemma_work_decision
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move
          h₂ (congr (congrArg _ (And.left (And.right (And.right step')))) rfl)))

theorem hear_prepared_keeps_lemma_work_decision
    {p : Params} (s s' : State p) (m₀ : Message p.managers)
    (lemma_prepared_work_holds' : Lemma.lemma_prepared_work s)
    (lemma_work_decision_holds' : Lemma.lemma_work_decision s)
    (step' : Step.hear_prepared s s' m₀)
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅ := And.left step'.2
  have h₆ := And.right step'.2
  have h₇ := And.left h₆
  have h₈ : ¬(s'.work.get m₁ = Work.prepared) := h₄
  have h₉ := And.right h₆
  have h₁₀ := And.left h₉
  Auto.clash
    (lemma_prepared_work_holds' m₀ (And.left h₅) (And.intro (And.right h₅) h₇))
    (Auto.differ
       h₈
       (congr
          (congrArg _ h₁₀)
          (Or.resolve_right
             (Iff.mp
                (Auto.mem_add s.heard m₀.sender m₁)
                (Auto.move h₂ (congr (congrArg _ (And.left (And.right (And.right h₉)))) rfl)))
             (Auto.contrapose
                (lemma_work_decision_holds' m₁)
                (Auto.not_implies h₇ (Auto.differ h₈ (congr (congrArg _ h₁₀) rfl) rfl)))))
       rfl)

theorem decide_commit_keeps_lemma_work_decision
    {p : Params} (s s' : State p)
    (step' : Step.decide_commit s s')
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    h₃
    (Auto.differ
       (show ¬(Decision.commit = Decision.undecided) from
          fun h₉ => Auto.distinct h₉ (·.ctorIdx) rfl)
       (Eq.symm (And.left (And.right (And.right step'.2))))
       rfl)

theorem decide_abort_keeps_lemma_work_decision
    {p : Params} (s s' : State p)
    (step' : Step.decide_abort s s')
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    h₃
    (Auto.differ
       (show ¬(Decision.abort = Decision.undecided) from
          fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl)
       (Eq.symm (And.left (And.right (And.right step'.2))))
       rfl)

theorem prepare_keeps_lemma_work_decision
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_decision_holds' : Lemma.lemma_work_decision s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅ := And.right step'.2
  have h₆ := And.left h₅
  have h₇ : ¬(s'.work.get m₁ = Work.prepared) := h₄
  have h₈ := And.right h₅
  Auto.clash
    (show s'.work.get m₁ = Work.prepared from
       Eq.trans
         (congr
            (congrArg _ h₆)
            (Or.resolve_right
               (Auto.table_other s.work r₀ Work.prepared m₁)
               (Auto.differ
                  h₇
                  (congr (congrArg _ h₆) rfl)
                  (Eq.symm
                     ((lemma_work_decision_holds' m₁
                         (Auto.move h₂ (congr (congrArg _ (And.left (And.right h₈))) rfl)))
                        (Eq.trans (Eq.symm (And.left h₈)) h₃))))))
         (Auto.table_set s.work r₀ Work.prepared))
    h₇

theorem give_up_keeps_lemma_work_decision
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_work_decision_holds' : Lemma.lemma_work_decision s)
    (step' : Step.give_up s s' r₀)
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅ := And.right step'.2
  have h₆ := And.right h₅
  have h₇ :=
    (lemma_work_decision_holds' m₁
       (Auto.move h₂ (congr (congrArg _ (And.left (And.right h₆))) rfl)))
      (Eq.trans (Eq.symm (And.left h₆)) h₃)
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm h₇)
          (congrArg _
             (Or.resolve_right
                (Auto.table_other s.work r₀ Work.aborted m₁)
                (Auto.differ
                   (show ¬(s'.work.get m₁ = Work.prepared) from h₄)
                   (congr (congrArg _ (And.left h₅)) rfl)
                   (Eq.symm h₇)))))
       (And.left step'.2))
    (·.ctorIdx)
    rfl

theorem hear_commit_keeps_lemma_work_decision
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_2_holds' : Lemma.lemma_decision_sent_2 s)
    (step' : Step.hear_commit s s' r₀)
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Or.resolve_left
       lemma_decision_sent_2_holds' (Auto.not_not_of (And.left step'.2)))
    (Auto.differ
       (show ¬(Decision.undecided = Decision.commit) from
          fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl)
       (Eq.trans (Eq.symm h₃) (And.left (And.right (And.right step'.2))))
       rfl)

theorem hear_abort_keeps_lemma_work_decision
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_holds' : Lemma.lemma_decision_sent s)
    (step' : Step.hear_abort s s' r₀)
    : Lemma.lemma_work_decision s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Or.resolve_left
       lemma_decision_sent_holds' (Auto.not_not_of (And.left step'.2)))
    (Auto.differ
       (show ¬(Decision.undecided = Decision.abort) from
          fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl)
       (Eq.trans (Eq.symm h₃) (And.left (And.right (And.right step'.2))))
       rfl)

theorem start_gives_lemma_decision_sent_2
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.lemma_decision_sent_2 s' :=
  Classical.byContradiction fun h₁ =>
  Auto.clash
    (Auto.mem_empty (@Message.Commit p.managers))
    (Auto.not_not_of
       (Auto.move
          (Auto.not_not (Auto.nor_left h₁))
          (congr (congrArg _ (And.right (And.right (And.right step')))) rfl)))

theorem decide_commit_keeps_lemma_decision_sent_2
    {p : Params} (s s' : State p)
    (step' : Step.decide_commit s s')
    : Lemma.lemma_decision_sent_2 s' :=
  Classical.byContradiction fun h₁ =>
  Auto.nor_right h₁ (And.left (And.right (And.right step'.2)))

theorem decide_abort_keeps_lemma_decision_sent_2
    {p : Params} (s s' : State p)
    (lemma_decision_sent_2_holds' : Lemma.lemma_decision_sent_2 s)
    (step' : Step.decide_abort s s')
    : Lemma.lemma_decision_sent_2 s' :=
  Classical.byContradiction fun h₁ =>
  Auto.clash
    (Iff.mp
       (Auto.mem_add s.sent (@Message.Abort p.managers) (@Message.Commit p.managers))
       (Auto.move
          (Auto.not_not (Auto.nor_left h₁))
          (congr
             (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl)))
    (Auto.nor_of
       (fun h₂ => Auto.distinct h₂ (·.ctorIdx) rfl)
       (Or.resolve_right
          lemma_decision_sent_2_holds'
          (Auto.differ
             (show ¬(Decision.undecided = Decision.commit) from
                fun h₃ => Auto.distinct h₃ (·.ctorIdx) rfl)
             (Eq.symm (And.left step'.2))
             rfl)))

theorem prepare_keeps_lemma_decision_sent_2
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_2_holds' : Lemma.lemma_decision_sent_2 s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_decision_sent_2 s' :=
  Classical.byContradiction fun h₁ =>
  have h₂ := And.right (And.right step'.2)
  Auto.clash
    (Iff.mp
       (Auto.mem_add s.sent (@Message.Prepared p.managers r₀)
          (@Message.Commit p.managers))
       (Auto.move
          (Auto.not_not (Auto.nor_left h₁))
          (congr (congrArg _ (And.right (And.right h₂))) rfl)))
    (Auto.nor_of
       (fun h₃ => Auto.distinct h₃ (·.ctorIdx) rfl)
       (Or.resolve_right
          lemma_decision_sent_2_holds'
          (Auto.differ (Auto.nor_right h₁) (And.left h₂) rfl)))

theorem start_gives_lemma_prepared_work
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.lemma_prepared_work s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move
          h₂ (congr (congrArg _ (And.right (And.right (And.right step')))) rfl)))

theorem decide_commit_keeps_lemma_prepared_work
    {p : Params} (s s' : State p)
    (step' : Step.decide_commit s s')
    : Lemma.lemma_prepared_work s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (And.right h₃)
    (Auto.differ
       (show ¬(Decision.commit = Decision.undecided) from
          fun h₉ => Auto.distinct h₉ (·.ctorIdx) rfl)
       (Eq.symm (And.left (And.right (And.right step'.2))))
       rfl)

theorem decide_abort_keeps_lemma_prepared_work
    {p : Params} (s s' : State p)
    (step' : Step.decide_abort s s')
    : Lemma.lemma_prepared_work s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (And.right h₃)
    (Auto.differ
       (show ¬(Decision.abort = Decision.undecided) from
          fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl)
       (Eq.symm (And.left (And.right (And.right step'.2))))
       rfl)

theorem prepare_keeps_lemma_prepared_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_prepared_work_holds' : Lemma.lemma_prepared_work s)
    (step' : Step.prepare s s' r₀)
    : Lemma.lemma_prepared_work s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅ := And.right step'.2
  have h₆ := And.left h₅
  have h₇ : ¬(s'.work.get m₁.sender = Work.prepared) := h₄
  have h₈ := And.right h₅
  have h₉ := And.left h₃
  have h₁₀ := Auto.table_set s.work r₀ Work.prepared
  Auto.clash
    (show s'.work.get m₁.sender = Work.prepared from
       Eq.trans
         (congr
            (congrArg _ h₆)
            (Or.resolve_right
               (Auto.table_other s.work r₀ Work.prepared m₁.sender)
               (Auto.differ
                  h₇
                  (congr (congrArg _ h₆) rfl)
                  (Eq.symm
                     ((lemma_prepared_work_holds' m₁
                         (Or.resolve_left
                            (Iff.mp
                               (Auto.mem_add s.sent (@Message.Prepared p.managers r₀) m₁)
                               (Auto.move h₂ (congr (congrArg _ (And.right (And.right h₈))) rfl)))
                            (fun h₁₁ =>
                               Auto.clash
                                 (show s'.work.get m₁.sender = Work.prepared from
                                    Eq.trans
                                      (Eq.trans
                                         (congr (congrArg _ h₆) rfl)
                                         (congrArg _
                                            (Eq.symm
                                               (Message.Prepared.inj
                                                  (Eq.trans (Eq.symm h₁₁) ((Message.Prepared_eq' p) m₁ h₉))))))
                                      h₁₀)
                                 h₇)))
                        (And.intro h₉ (Eq.trans (Eq.symm (And.left h₈)) (And.right h₃))))))))
         h₁₀)
    h₇

theorem give_up_keeps_lemma_prepared_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_prepared_work_holds' : Lemma.lemma_prepared_work s)
    (step' : Step.give_up s s' r₀)
    : Lemma.lemma_prepared_work s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅ := And.right step'.2
  have h₆ := And.right h₅
  have h₇ :=
    (lemma_prepared_work_holds' m₁
       (Auto.move h₂ (congr (congrArg _ (And.right (And.right h₆))) rfl)))
      (And.intro (And.left h₃) (Eq.trans (Eq.symm (And.left h₆)) (And.right h₃)))
  Auto.distinct
    (Eq.trans
       (Eq.trans
          (Eq.symm h₇)
          (congrArg _
             (Or.resolve_right
                (Auto.table_other s.work r₀ Work.aborted m₁.sender)
                (Auto.differ
                   (show ¬(s'.work.get m₁.sender = Work.prepared) from h₄)
                   (congr (congrArg _ (And.left h₅)) rfl)
                   (Eq.symm h₇)))))
       (And.left step'.2))
    (·.ctorIdx)
    rfl

theorem hear_commit_keeps_lemma_prepared_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_2_holds' : Lemma.lemma_decision_sent_2 s)
    (step' : Step.hear_commit s s' r₀)
    : Lemma.lemma_prepared_work s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Or.resolve_left
       lemma_decision_sent_2_holds' (Auto.not_not_of (And.left step'.2)))
    (Auto.differ
       (show ¬(Decision.undecided = Decision.commit) from
          fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl)
       (Eq.trans (Eq.symm (And.right h₃)) (And.left (And.right (And.right step'.2))))
       rfl)

theorem hear_abort_keeps_lemma_prepared_work
    {p : Params} (s s' : State p) (r₀ : Fin p.managers)
    (lemma_decision_sent_holds' : Lemma.lemma_decision_sent s)
    (step' : Step.hear_abort s s' r₀)
    : Lemma.lemma_prepared_work s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Or.resolve_left
       lemma_decision_sent_holds' (Auto.not_not_of (And.left step'.2)))
    (Auto.differ
       (show ¬(Decision.undecided = Decision.abort) from
          fun h₅ => Auto.distinct h₅ (·.ctorIdx) rfl)
       (Eq.trans (Eq.symm (And.right h₃)) (And.left (And.right (And.right step'.2))))
       rfl)

end

/-- What every step keeps. -/
structure Inductive' {p : Params} (s : State p) : Prop where
  consistent : Lemma.consistent s
  lemma_work : Lemma.lemma_work s
  lemma_work_sent : Lemma.lemma_work_sent s
  lemma_decision_sent : Lemma.lemma_decision_sent s
  lemma_work_decision_2 : Lemma.lemma_work_decision_2 s
  lemma_work_sent_2 : Lemma.lemma_work_sent_2 s
  lemma_work_decision : Lemma.lemma_work_decision s
  lemma_decision_sent_2 : Lemma.lemma_decision_sent_2 s
  lemma_prepared_work : Lemma.lemma_prepared_work s

theorem at_first' (p : Params) : ∀ s ∈ initial p, Inductive' s :=
  Auto.each_result
    (fun s' h =>
       have step' := start_taken' s' h
       ⟨start_gives_consistent s' step',
        start_gives_lemma_work s' step',
        start_gives_lemma_work_sent s' step',
        start_gives_lemma_decision_sent s' step',
        start_gives_lemma_work_decision_2 s' step',
        start_gives_lemma_work_sent_2 s' step',
        start_gives_lemma_work_decision s' step',
        start_gives_lemma_decision_sent_2 s' step',
        start_gives_lemma_prepared_work s' step'⟩)

theorem is_kept'
    (p : Params)
    (s s' : State p) (a : Action p)
    (inductive' : Inductive' s)
    (h : step s a = some s')
    : Inductive' s' :=
  by
    cases a with
    | hear_prepared m₀ =>
      have step' := hear_prepared_taken' s s' m₀ h
      exact
        ⟨Auto.frame step'.1 Lemma.consistent inductive'.consistent,
         Auto.frame step'.1 Lemma.lemma_work inductive'.lemma_work,
         Auto.frame step'.1 Lemma.lemma_work_sent inductive'.lemma_work_sent,
         Auto.frame step'.1 Lemma.lemma_decision_sent inductive'.lemma_decision_sent,
         Auto.frame step'.1
           Lemma.lemma_work_decision_2 inductive'.lemma_work_decision_2,
         Auto.frame step'.1 Lemma.lemma_work_sent_2 inductive'.lemma_work_sent_2,
         hear_prepared_keeps_lemma_work_decision s s' m₀
           inductive'.lemma_prepared_work inductive'.lemma_work_decision step',
         Auto.frame step'.1
           Lemma.lemma_decision_sent_2 inductive'.lemma_decision_sent_2,
         Auto.frame step'.1 Lemma.lemma_prepared_work inductive'.lemma_prepared_work⟩
    | decide_commit =>
      have step' := decide_commit_taken' s s' h
      exact
        ⟨Auto.frame step'.1 Lemma.consistent inductive'.consistent,
         Auto.frame step'.1 Lemma.lemma_work inductive'.lemma_work,
         decide_commit_keeps_lemma_work_sent s s' inductive'.lemma_work_decision step',
         decide_commit_keeps_lemma_decision_sent s s'
           inductive'.lemma_decision_sent step',
         decide_commit_keeps_lemma_work_decision_2 s s' step',
         decide_commit_keeps_lemma_work_sent_2 s s'
           inductive'.lemma_work_decision step',
         decide_commit_keeps_lemma_work_decision s s' step',
         decide_commit_keeps_lemma_decision_sent_2 s s' step',
         decide_commit_keeps_lemma_prepared_work s s' step'⟩
    | decide_abort =>
      have step' := decide_abort_taken' s s' h
      exact
        ⟨Auto.frame step'.1 Lemma.consistent inductive'.consistent,
         Auto.frame step'.1 Lemma.lemma_work inductive'.lemma_work,
         decide_abort_keeps_lemma_work_sent s s' inductive'.lemma_work_sent step',
         decide_abort_keeps_lemma_decision_sent s s' step',
         decide_abort_keeps_lemma_work_decision_2 s s'
           inductive'.lemma_work_decision_2 step',
         decide_abort_keeps_lemma_work_sent_2 s s' inductive'.lemma_work_sent_2 step',
         decide_abort_keeps_lemma_work_decision s s' step',
         decide_abort_keeps_lemma_decision_sent_2 s s'
           inductive'.lemma_decision_sent_2 step',
         decide_abort_keeps_lemma_prepared_work s s' step'⟩
    | prepare r₀ =>
      have step' := prepare_taken' s s' r₀ h
      exact
        ⟨prepare_keeps_consistent s s' r₀ inductive'.consistent step',
         prepare_keeps_lemma_work s s' r₀ inductive'.lemma_work step',
         prepare_keeps_lemma_work_sent s s' r₀ inductive'.lemma_work_sent step',
         prepare_keeps_lemma_decision_sent s s' r₀
           inductive'.lemma_decision_sent step',
         prepare_keeps_lemma_work_decision_2 s s' r₀
           inductive'.lemma_work_decision_2 step',
         prepare_keeps_lemma_work_sent_2 s s' r₀ inductive'.lemma_work_sent_2 step',
         prepare_keeps_lemma_work_decision s s' r₀
           inductive'.lemma_work_decision step',
         prepare_keeps_lemma_decision_sent_2 s s' r₀
           inductive'.lemma_decision_sent_2 step',
         prepare_keeps_lemma_prepared_work s s' r₀
           inductive'.lemma_prepared_work step'⟩
    | give_up r₀ =>
      have step' := give_up_taken' s s' r₀ h
      exact
        ⟨give_up_keeps_consistent s s' r₀ inductive'.lemma_work step',
         give_up_keeps_lemma_work s s' r₀ inductive'.lemma_work step',
         give_up_keeps_lemma_work_sent s s' r₀ inductive'.lemma_work_sent_2 step',
         Auto.frame step'.1 Lemma.lemma_decision_sent inductive'.lemma_decision_sent,
         give_up_keeps_lemma_work_decision_2 s s' r₀
           inductive'.lemma_work_decision_2 step',
         give_up_keeps_lemma_work_sent_2 s s' r₀ inductive'.lemma_work_sent_2 step',
         give_up_keeps_lemma_work_decision s s' r₀
           inductive'.lemma_work_decision step',
         Auto.frame step'.1
           Lemma.lemma_decision_sent_2 inductive'.lemma_decision_sent_2,
         give_up_keeps_lemma_prepared_work s s' r₀
           inductive'.lemma_prepared_work step'⟩
    | hear_commit r₀ =>
      have step' := hear_commit_taken' s s' r₀ h
      exact
        ⟨hear_commit_keeps_consistent s s' r₀ inductive'.lemma_work_sent step',
         hear_commit_keeps_lemma_work s s' r₀ inductive'.lemma_work_sent_2 step',
         hear_commit_keeps_lemma_work_sent s s' r₀ inductive'.lemma_work_sent step',
         Auto.frame step'.1 Lemma.lemma_decision_sent inductive'.lemma_decision_sent,
         hear_commit_keeps_lemma_work_decision_2 s s' r₀
           inductive'.lemma_decision_sent_2 step',
         hear_commit_keeps_lemma_work_sent_2 s s' r₀
           inductive'.lemma_work_sent_2 step',
         hear_commit_keeps_lemma_work_decision s s' r₀
           inductive'.lemma_decision_sent_2 step',
         Auto.frame step'.1
           Lemma.lemma_decision_sent_2 inductive'.lemma_decision_sent_2,
         hear_commit_keeps_lemma_prepared_work s s' r₀
           inductive'.lemma_decision_sent_2 step'⟩
    | hear_abort r₀ =>
      have step' := hear_abort_taken' s s' r₀ h
      exact
        ⟨hear_abort_keeps_consistent s s' r₀
           inductive'.lemma_decision_sent inductive'.lemma_work_decision_2 step',
         hear_abort_keeps_lemma_work s s' r₀ inductive'.lemma_work step',
         hear_abort_keeps_lemma_work_sent s s' r₀
           inductive'.lemma_decision_sent inductive'.lemma_decision_sent_2 step',
         Auto.frame step'.1 Lemma.lemma_decision_sent inductive'.lemma_decision_sent,
         hear_abort_keeps_lemma_work_decision_2 s s' r₀
           inductive'.lemma_work_decision_2 step',
         hear_abort_keeps_lemma_work_sent_2 s s' r₀ inductive'.lemma_work_sent_2 step',
         hear_abort_keeps_lemma_work_decision s s' r₀
           inductive'.lemma_decision_sent step',
         Auto.frame step'.1
           Lemma.lemma_decision_sent_2 inductive'.lemma_decision_sent_2,
         hear_abort_keeps_lemma_prepared_work s s' r₀
           inductive'.lemma_decision_sent step'⟩

theorem always' (p : Params) : (machine p).Invariant Inductive' :=
  Auto.induction (at_first' p) fun s before a s' => is_kept' p s s' a before

theorem _root_.TwoPhaseCommit.consistent : Claim.consistent :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      fun r s_2 =>
        Auto.back (inductive'.consistent r s_2) (Auto.decide_iff Iff.rfl)

end TwoPhaseCommit.Found
