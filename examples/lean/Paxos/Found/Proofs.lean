-- Found by xval prove. Do not edit.
import Paxos.Found.Lemmas
import Xval.Auto.Logic
import Xval.Auto.Loops
import Xval.Auto.Members
import Xval.Auto.Sizes
import Xval.Auto.Values

set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.constructorNameAsVariable false
set_option synthInstance.maxSize 4096
set_option maxRecDepth 4096

namespace Paxos.Found
open Xval

theorem arithmetic_768d1dfe {x₀ : Int} {x₁ : Int} :
    ¬(x₀ < x₁) → ¬(x₁ < x₀) → ¬(x₁ = x₀) → False := by
  omega

theorem Part.filter_6_mem (p : Params) (s : State p) (p_2 : Proposal p.values) (x : Fin p.acceptors) :
    x ∈ Part.filter_6 p s p_2 ↔
    True ∧ @Message.Accepted p.acceptors p.values x p_2 ∈ s.sent :=
  Auto.in_set_filter (Auto.in_of Auto.in_nodes) (Auto.decide_iff Iff.rfl)

theorem Message.Accept_eq' (p : Params) :
    ∀ (whole' : Message p.acceptors p.values),
      whole'.isAccept = true →
      whole' = @Message.Accept p.acceptors p.values whole'.proposal := by
  intro whole
  cases whole
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun _ => rfl
  · exact fun h => absurd h Bool.false_ne_true

theorem Message.Accepted_eq' (p : Params) :
    ∀ (whole' : Message p.acceptors p.values),
      whole'.isAccepted = true →
      whole' = @Message.Accepted p.acceptors p.values whole'.sender whole'.proposal := by
  intro whole
  cases whole
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun _ => rfl

theorem Part.tabulate_2_get (p : Params) (k : Fin p.acceptors) :
    (Part.tabulate_2 p).get k = (none : Option (Proposal p.values)) :=
  Table.get_of _ _

theorem arithmetic_6ceedcb0 {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} {x₅ : Int} :
    x₀ < x₁ → x₂ ≤ x₃ → ¬(x₄ ≤ x₅) → x₀ = x₃ → x₁ = x₅ → x₂ = x₄ → False := by
  omega

theorem arithmetic_2188da40 {x₀ : Int} {x₁ : Int} :
    ¬(x₀ ≤ x₁) → x₁ = x₀ → False := by
  omega

theorem arithmetic_ad4caf61 {x₀ : Int} {x₁ : Int} :
    ¬(x₀ ≤ x₁) → x₀ = x₁ → False := by
  omega

theorem arithmetic_f30efa48 {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} {x₅ : Int} :
    x₀ ≤ x₁ → x₂ ≤ x₃ → x₃ ≤ x₄ → ¬(x₂ ≤ x₅) → x₀ = x₄ → x₁ = x₅ → False := by
  omega

theorem Message.Promise_eq' (p : Params) :
    ∀ (whole' : Message p.acceptors p.values),
      whole'.isPromise = true →
      whole' = @Message.Promise p.acceptors p.values whole'.sender whole'.ballot whole'.last := by
  intro whole
  cases whole
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun _ => rfl
  · exact fun h => absurd h Bool.false_ne_true
  · exact fun h => absurd h Bool.false_ne_true

theorem arithmetic_37ca57f1 {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} :
    x₀ < x₁ → x₂ ≤ x₃ → ¬(x₂ ≤ x₄) → x₀ = x₃ → x₁ = x₄ → False := by
  omega

theorem arithmetic_38736f7b {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} :
    x₀ ≤ x₁ → x₂ ≤ x₃ → ¬(x₂ ≤ x₄) → x₀ = x₃ → x₁ = x₄ → False := by
  omega

theorem arithmetic_4a8c778e {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} :
    x₀ < x₁ → x₂ ≤ x₃ → x₁ ≤ x₄ → x₀ = x₃ → x₄ = x₂ → False := by
  omega

theorem arithmetic_d078a19e {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} :
    x₀ < x₁ → x₂ < x₃ → ¬(x₂ < x₄) → x₀ = x₃ → x₁ = x₄ → False := by
  omega

theorem arithmetic_9da91d7c {x₀ : Int} {x₁ : Int} {x₂ : Int} :
    x₀ < (2 : Int) * x₁ → x₀ < (2 : Int) * x₂ → ¬(x₀ < x₁ + x₂) → False := by
  omega

theorem Part.map_2_mem (p : Params) (promises : FinSet (Message p.acceptors p.values)) (x : Fin p.acceptors) :
    x ∈ Part.map_2 p promises ↔
    ¬(∀ (m : Message p.acceptors p.values), m ∈ promises → ¬(x = m.sender)) :=
  Auto.mem_iff (Auto.all_set_map Iff.rfl)

theorem Part.filter_3_mem (p : Params) (s : State p) (ballot : Int) (quorum : FinSet (Fin p.acceptors)) (x : Message p.acceptors p.values) :
    x ∈ Part.filter_3 p s ballot quorum ↔
    x ∈ s.sent ∧ x.isPromise = true ∧ x.ballot = ballot ∧ x.sender ∈ quorum :=
  Auto.in_set_filter Iff.rfl (Auto.decide_iff Iff.rfl)

theorem arithmetic_fc92f97c {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} :
    x₀ < x₁ → x₂ ≤ x₃ → ¬(x₀ < x₄) → x₁ = x₂ → x₄ = x₃ → False := by
  omega

theorem Part.sort_1_first (p : Params) (earlier : FinSet (Proposal p.values)) (x_3 : Proposal p.values) :
    x_3 ∈ Part.sort_1 p earlier →
    Py.get (Part.sort_1 p earlier) (0 : Int) ∈ Part.sort_1 p earlier ∧
    (-(Py.get (Part.sort_1 p earlier) (0 : Int)).ballot < -x_3.ballot ∨
     -(Py.get (Part.sort_1 p earlier) (0 : Int)).ballot = -x_3.ballot ∧
     (-(Auto.number (Py.get (Part.sort_1 p earlier) (0 : Int)).value) < -(Auto.number x_3.value) ∨
      -(Auto.number (Py.get (Part.sort_1 p earlier) (0 : Int)).value) = -(Auto.number x_3.value) ∧
      True)) :=
  Auto.sorted_first _ _ _

theorem Part.sort_1_has (p : Params) (earlier : FinSet (Proposal p.values)) :
    ∀ (x_2 : Proposal p.values), x_2 ∈ earlier → x_2 ∈ Part.sort_1 p earlier :=
  Auto.forth
    (show ∀ x ∈ Part.sort_1 p earlier, x ∈ Part.sort_1 p earlier from fun _ h => h)
    (forall_congr'
       (fun x_2 => imp_congr (Auto.in_sorted (Auto.in_toList Iff.rfl)) Iff.rfl))

theorem Part.map_3_has (p : Params) (promises : FinSet (Message p.acceptors p.values)) :
    ∀ (m_2 : Message p.acceptors p.values),
      m_2 ∈ promises ∧ ¬(m_2.last = (none : Option (Proposal p.values))) →
      m_2.last.get! ∈ Part.map_3 p promises :=
  Auto.forth
    (show ∀ x ∈ Part.map_3 p promises, x ∈ Part.map_3 p promises from fun _ h => h)
    (Auto.all_set_map
       (forall_congr'
          (fun m_2 =>
             imp_congr (Auto.in_set_filter Iff.rfl (Auto.decide_iff Iff.rfl)) Iff.rfl)))

theorem Part.map_3_mem (p : Params) (promises : FinSet (Message p.acceptors p.values)) (x : Proposal p.values) :
    x ∈ Part.map_3 p promises ↔
    ¬(∀ (m : Message p.acceptors p.values),
        m ∈ promises ∧ ¬(m.last = (none : Option (Proposal p.values))) →
        ¬(x = m.last.get!)) :=
  Auto.mem_iff
    (Auto.all_set_map
       (forall_congr'
          (fun m =>
             imp_congr (Auto.in_set_filter Iff.rfl (Auto.decide_iff Iff.rfl)) Iff.rfl)))

theorem Part.sort_1_mem (p : Params) (earlier : FinSet (Proposal p.values)) (x : Proposal p.values) :
    x ∈ Part.sort_1 p earlier ↔ x ∈ earlier :=
  Auto.in_sorted (Auto.in_toList Iff.rfl)

theorem arithmetic_b61a0b80 {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} (x₅ : Int) :
    x₀ ≤ x₁ →
    ¬(x₂ < x₃) → ¬(x₄ = x₃) → x₂ = x₀ → x₂ = x₄ → x₃ = x₅ → -x₁ = -x₅ → False := by
  omega

theorem arithmetic_2867c776 {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} :
    -x₀ < -x₁ → x₂ ≤ x₁ → ¬(x₃ < x₄) → x₃ = x₂ → x₄ = x₀ → False := by
  omega

theorem arithmetic_da45fd2a {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} :
    x₀ < x₁ → x₂ ≤ x₃ → x₂ = x₁ → x₃ = x₀ → False := by
  omega

theorem arithmetic_da9d1cdb {x₀ : Int} {x₁ : Int} {x₂ : Int} {x₃ : Int} {x₄ : Int} :
    x₀ < x₁ → x₂ ≤ x₃ → ¬(x₀ < x₄) → x₂ = x₁ → x₃ = x₄ → False := by
  omega

theorem commit_iff' {p : Params} {s' : State p} {x₀ : Table p.acceptors Int} {x₁ : Table p.acceptors (Option (Proposal p.values))} {x₂ : FinSet (Message p.acceptors p.values)} :
    some (State.mk x₀ x₁ x₂) = some s' ↔ s'.promised = x₀ ∧ s'.last = x₁ ∧ s'.sent = x₂ := by
  cases s'
  rw [Option.some.injEq, eq_comm, State.mk.injEq]

theorem start_taken' {p : Params} (s' : State p)
    (h : (start p = some s')) : Step.start s' :=
  Auto.forth h commit_iff'

theorem prepare_taken' {p : Params} (s s' : State p) (ballot₀ : Int)
    (h : step s (.prepare ballot₀) = some s') : Step.prepare s s' ballot₀ :=
  And.intro
    ((show Auto.After (step s (.prepare ballot₀)) fun s' => s' = { s with sent := s'.sent } from
        Auto.after_ite (Auto.after_some rfl) Auto.after_none)
       s' h)
    (Auto.forth h (Auto.require_iff (Auto.in_of Auto.in_range) commit_iff'))

theorem promise_taken' {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (h : step s (.promise m₀ a_2₀) = some s') : Step.promise s s' m₀ a_2₀ :=
  And.intro
    ((show Auto.After (step s (.promise m₀ a_2₀)) fun s' => s' = { s with promised := s'.promised, sent := s'.sent } from
        Auto.after_ite
          (Auto.after_ite (Auto.after_some rfl) Auto.after_none) Auto.after_none)
       s' h)
    (Auto.forth
       h
       (Auto.require_iff
          (Auto.in_set_filter Iff.rfl Iff.rfl) (Auto.require_iff Iff.rfl commit_iff')))

theorem propose_taken' {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (h : step s (.propose ballot₀ value₀ quorum₀) = some s') : Step.propose s s' ballot₀ value₀ quorum₀ :=
  And.intro
    ((show Auto.After (step s (.propose ballot₀ value₀ quorum₀)) fun s' => s' = { s with sent := s'.sent } from
        Auto.after_ite
          (Auto.after_ite
             (Auto.after_ite
                (Auto.after_ite (Auto.after_some rfl) Auto.after_none) Auto.after_none)
             Auto.after_none)
          Auto.after_none)
       s' h)
    (Auto.forth
       h
       (Auto.require_iff
          (and_congr (Auto.in_of Auto.in_range) Iff.rfl)
          (Auto.require_iff
             (and_congr
                (Auto.decide_iff Iff.rfl)
                (Auto.all_set_map
                   (forall_congr'
                      (fun m => imp_congr (Auto.in_set_filter Iff.rfl Iff.rfl) Iff.rfl))))
             (Auto.require_iff
                Iff.rfl
                (Auto.require_iff
                   (or_congr
                      (Auto.set_empty
                         (Auto.all_set_map
                            (forall_congr'
                               (fun m_2 =>
                                  imp_congr
                                    (Auto.in_set_filter
                                       (Auto.in_set_filter Iff.rfl (Auto.decide_iff Iff.rfl))
                                       (Auto.decide_iff Iff.rfl))
                                    Iff.rfl))))
                      Iff.rfl)
                   commit_iff')))))

theorem accept_taken' {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (h : step s (.accept m₀ a_2₀) = some s') : Step.accept s s' m₀ a_2₀ :=
  And.intro
    ((show Auto.After (step s (.accept m₀ a_2₀)) fun s' => s' = { promised := s'.promised, last := s'.last, sent := s'.sent } from
        Auto.after_ite
          (Auto.after_ite (Auto.after_some rfl) Auto.after_none) Auto.after_none)
       s' h)
    (Auto.forth
       h
       (Auto.require_iff
          (Auto.in_set_filter Iff.rfl Iff.rfl) (Auto.require_iff Iff.rfl commit_iff')))

section
seal Part.filter_6 Part.tabulate_1 Part.tabulate_2 Part.map_2 Part.filter_3 Part.sort_1 Part.map_3 FinSet.add FinSet.of FinSet.size Table.get Table.set Py.get

theorem agreement_follows
    {p : Params} (s : State p)
    (proposals_are_in_range_holds' : Lemma.proposals_are_in_range s)
    (one_proposal_per_ballot_holds' : Lemma.one_proposal_per_ballot s)
    (other_values_are_ruled_out_holds' : Lemma.other_values_are_ruled_out s)
    : Lemma.agreement s :=
  fun m₁ h₂ h₃ m_2₄ h₅ h₆ => Classical.byContradiction fun h₇ =>
  Exists.elim
    (Auto.for_each
       (fun (quorum : FinSet (Fin p.acceptors)) =>
          Auto.for_each
            (fun (ballot : Int) =>
               Auto.for_each
                 (fun (value : Fin p.values) =>
                    Auto.witness
                      (default : Fin p.acceptors)
                      (fun (a_2 : Fin p.acceptors) =>
                         a_2 ∈ quorum ∧
                         ballot < s.promised.get a_2 ∧
                         ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot value) ∈ s.sent)))))) fun a_2₈ h₈ =>
  have h₂₄ := And.left h₂
  have h₂₅ := And.right h₂
  have h₂₆ := And.left h₅
  have h₂₇ := And.right h₅
  have h₂₈ : ¬(m₁.proposal.value = m_2₄.proposal.value) := h₇
  have h₃₂ :=
    h₈
      (Part.filter_6 p s m₁.proposal)
      m₁.proposal.ballot
      m₁.proposal.value
      ((((Or.resolve_left
            ((other_values_are_ruled_out_holds' m₁.proposal.ballot m₁.proposal.value
                (Part.filter_6 p s m₁.proposal))
               (proposals_are_in_range_holds' m₁ (And.intro h₂₄ h₂₅)))
            (Auto.not_not_of h₃))
           m_2₄)
          (And.intro h₂₆ h₂₇))
         (Classical.byContradiction fun h₂₉ =>
            arithmetic_768d1dfe
              (Auto.nand_left
                 (Auto.contrapose
                    (((Or.resolve_left
                         ((other_values_are_ruled_out_holds' m_2₄.proposal.ballot m_2₄.proposal.value
                             (Part.filter_6 p s m_2₄.proposal))
                            (proposals_are_in_range_holds' m_2₄ (And.intro h₂₆ h₂₇)))
                         (Auto.not_not_of h₆))
                        m₁)
                       (And.intro h₂₄ h₂₅))
                    (fun h₃₀ =>
                       have h₃₁ :=
                         h₈
                           (Part.filter_6 p s m_2₄.proposal)
                           m_2₄.proposal.ballot
                           m_2₄.proposal.value
                           h₃₀
                       Auto.clash
                         (Iff.mp
                            ((Part.filter_6_mem p) s m_2₄.proposal
                               (a_2₈ (Part.filter_6 p s m_2₄.proposal) m_2₄.proposal.ballot m_2₄.proposal.value))
                            (And.left h₃₁))
                         (Auto.nand_of_right
                            (Auto.move_not
                               (And.right (And.right h₃₁))
                               (congrArg _ (congrArg _ (Eq.refl m_2₄.proposal)))))))
                 h₂₈)
              (Auto.nand_left h₂₉ (Auto.differ_swapped h₂₈ rfl rfl))
              (Auto.contrapose
                 (one_proposal_per_ballot_holds' m₁ (And.intro h₂₄ h₂₅) m_2₄
                    (And.intro h₂₆ h₂₇))
                 h₂₈)))
  Auto.clash
    (Iff.mp
       ((Part.filter_6_mem p) s m₁.proposal
          (a_2₈ (Part.filter_6 p s m₁.proposal) m₁.proposal.ballot m₁.proposal.value))
       (And.left h₃₂))
    (Auto.nand_of_right
       (Auto.move_not
          (And.right (And.right h₃₂)) (congrArg _ (congrArg _ (Eq.refl m₁.proposal)))))

theorem later_proposals_keep_the_choice_follows
    {p : Params} (s : State p)
    (proposals_are_in_range_holds' : Lemma.proposals_are_in_range s)
    (other_values_are_ruled_out_holds' : Lemma.other_values_are_ruled_out s)
    : Lemma.later_proposals_keep_the_choice s :=
  fun m₁ h₂ h₃ m_2₄ h₅ h₆ => Classical.byContradiction fun h₇ =>
  Exists.elim
    (Auto.for_each
       (fun (quorum : FinSet (Fin p.acceptors)) =>
          Auto.for_each
            (fun (ballot : Int) =>
               Auto.for_each
                 (fun (value : Fin p.values) =>
                    Auto.witness
                      (default : Fin p.acceptors)
                      (fun (a_2 : Fin p.acceptors) =>
                         a_2 ∈ quorum ∧
                         ballot < s.promised.get a_2 ∧
                         ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot value) ∈ s.sent)))))) fun a_2₈ h₈ =>
  have h₂₄ :=
    h₈
      (Part.filter_6 p s m₁.proposal)
      m₁.proposal.ballot
      m₁.proposal.value
      ((((Or.resolve_left
            ((other_values_are_ruled_out_holds' m₁.proposal.ballot m₁.proposal.value
                (Part.filter_6 p s m₁.proposal))
               (proposals_are_in_range_holds' m₁ (And.intro (And.left h₂) (And.right h₂))))
            (Auto.not_not_of h₃))
           m_2₄)
          (And.intro (And.left h₅) (And.right h₅)))
         (And.intro h₆ h₇))
  Auto.clash
    (Iff.mp
       ((Part.filter_6_mem p) s m₁.proposal
          (a_2₈ (Part.filter_6 p s m₁.proposal) m₁.proposal.ballot m₁.proposal.value))
       (And.left h₂₄))
    (Auto.nand_of_right
       (Auto.move_not
          (And.right (And.right h₂₄)) (congrArg _ (congrArg _ (Eq.refl m₁.proposal)))))

theorem start_gives_proposals_are_in_range
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.proposals_are_in_range s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move
          (And.left h₂) (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_proposals_are_in_range
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (proposals_are_in_range_holds' : Lemma.proposals_are_in_range s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.proposals_are_in_range s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  have h₅ := And.right h₂
  (Auto.nand_right
     (Auto.contrapose (proposals_are_in_range_holds' m₁) h₃)
     (Or.resolve_left
        (Iff.mp
           (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₁)
           (Auto.move
              (And.left h₂)
              (congr (congrArg _ (And.right (And.right (And.right step'.2)))) rfl)))
        (Auto.differ
           (show ¬(@Message.Accept p.acceptors p.values m₁.proposal = @Message.Prepare p.acceptors p.values ballot₀) from
              fun h₆ => Auto.distinct h₆ (·.ctorIdx) rfl)
           (Eq.symm ((Message.Accept_eq' p) m₁ h₅))
           rfl)))
    h₅

theorem promise_keeps_proposals_are_in_range
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (proposals_are_in_range_holds' : Lemma.proposals_are_in_range s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.proposals_are_in_range s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  have h₅ := And.right h₂
  (Auto.nand_right
     (Auto.contrapose (proposals_are_in_range_holds' m₁) h₃)
     (Or.resolve_left
        (Iff.mp
           ((Auto.mem_add s.sent
               (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
              m₁)
           (Auto.move
              (And.left h₂)
              (congr
                 (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl)))
        (Auto.differ
           (show ¬(@Message.Accept p.acceptors p.values m₁.proposal = @Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)) from
              fun h₆ => Auto.distinct h₆ (·.ctorIdx) rfl)
           (Eq.symm ((Message.Accept_eq' p) m₁ h₅))
           rfl)))
    h₅

theorem propose_keeps_proposals_are_in_range
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (proposals_are_in_range_holds' : Lemma.proposals_are_in_range s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.proposals_are_in_range s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  have h₄₉ := And.left (And.left step'.2)
  have h₅₀ := And.right h₂
  have h₅₁ : ballot₀ = m₁.proposal.ballot :=
    Eq.trans
      (Eq.refl (@Proposal.mk p.values ballot₀ value₀).ballot)
      (congrArg _
         (Message.Accept.inj
            (Eq.trans
               (Eq.symm
                  (Or.resolve_right
                     (Iff.mp
                        ((Auto.mem_add s.sent
                            (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                           m₁)
                        (Auto.move
                           (And.left h₂)
                           (congr
                              (congrArg _
                                 (And.right (And.right (And.right (And.right (And.right (And.right step'.2)))))))
                              rfl)))
                     (Auto.nand_left (Auto.contrapose (proposals_are_in_range_holds' m₁) h₃) h₅₀)))
               ((Message.Accept_eq' p) m₁ h₅₀))))
  Auto.nand_right h₃ (Auto.move (And.left h₄₉) (congrArg _ h₅₁))
    (Auto.move (And.right h₄₉) (congr (congrArg _ h₅₁) rfl))

theorem accept_keeps_proposals_are_in_range
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (proposals_are_in_range_holds' : Lemma.proposals_are_in_range s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.proposals_are_in_range s' :=
  fun m₁ h₂ => Classical.byContradiction fun h₃ =>
  have h₅ := And.right h₂
  (Auto.nand_right
     (Auto.contrapose (proposals_are_in_range_holds' m₁) h₃)
     (Or.resolve_left
        (Iff.mp
           (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
              m₁)
           (Auto.move
              (And.left h₂)
              (congr
                 (congrArg _ (And.right (And.right (And.right (And.right step'.2))))) rfl)))
        (Auto.differ
           (show ¬(@Message.Accept p.acceptors p.values m₁.proposal = @Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
              fun h₆ => Auto.distinct h₆ (·.ctorIdx) rfl)
           (Eq.symm ((Message.Accept_eq' p) m₁ h₅))
           rfl)))
    h₅

theorem start_gives_one_proposal_per_ballot
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.one_proposal_per_ballot s' :=
  fun m₁ h₂ m_2₃ h₄ h₅ => Classical.byContradiction fun h₆ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move
          (And.left h₂) (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_one_proposal_per_ballot
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (one_proposal_per_ballot_holds' : Lemma.one_proposal_per_ballot s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.one_proposal_per_ballot s' :=
  fun m₁ h₂ m_2₃ h₄ h₅ => Classical.byContradiction fun h₆ =>
  have h₈ := And.right (And.right (And.right step'.2))
  have h₉ := And.right h₂
  have h₁₀ := And.right h₄
  Auto.clash
    ((one_proposal_per_ballot_holds' m₁
        (And.intro
           (Or.resolve_left
              (Iff.mp
                 (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₁)
                 (Auto.move (And.left h₂) (congr (congrArg _ h₈) rfl)))
              (Auto.differ
                 (show ¬(@Message.Accept p.acceptors p.values m₁.proposal = @Message.Prepare p.acceptors p.values ballot₀) from
                    fun h₁₁ => Auto.distinct h₁₁ (·.ctorIdx) rfl)
                 (Eq.symm ((Message.Accept_eq' p) m₁ h₉))
                 rfl))
           h₉))
       m_2₃)
    (Auto.not_implies
       (And.intro
          (Or.resolve_left
             (Iff.mp
                (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m_2₃)
                (Auto.move (And.left h₄) (congr (congrArg _ h₈) rfl)))
             (Auto.differ
                (show ¬(@Message.Accept p.acceptors p.values m_2₃.proposal = @Message.Prepare p.acceptors p.values ballot₀) from
                   fun h₁₂ => Auto.distinct h₁₂ (·.ctorIdx) rfl)
                (Eq.symm ((Message.Accept_eq' p) m_2₃ h₁₀))
                rfl))
          h₁₀)
       (Auto.not_implies h₅ h₆))

theorem promise_keeps_one_proposal_per_ballot
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (one_proposal_per_ballot_holds' : Lemma.one_proposal_per_ballot s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.one_proposal_per_ballot s' :=
  fun m₁ h₂ m_2₃ h₄ h₅ => Classical.byContradiction fun h₆ =>
  have h₈ := And.right (And.right (And.right (And.right step'.2)))
  have h₉ := And.right h₂
  have h₁₀ := And.right h₄
  Auto.clash
    ((one_proposal_per_ballot_holds' m₁
        (And.intro
           (Or.resolve_left
              (Iff.mp
                 ((Auto.mem_add s.sent
                     (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                    m₁)
                 (Auto.move (And.left h₂) (congr (congrArg _ h₈) rfl)))
              (Auto.differ
                 (show ¬(@Message.Accept p.acceptors p.values m₁.proposal = @Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)) from
                    fun h₁₁ => Auto.distinct h₁₁ (·.ctorIdx) rfl)
                 (Eq.symm ((Message.Accept_eq' p) m₁ h₉))
                 rfl))
           h₉))
       m_2₃)
    (Auto.not_implies
       (And.intro
          (Or.resolve_left
             (Iff.mp
                ((Auto.mem_add s.sent
                    (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                   m_2₃)
                (Auto.move (And.left h₄) (congr (congrArg _ h₈) rfl)))
             (Auto.differ
                (show ¬(@Message.Accept p.acceptors p.values m_2₃.proposal = @Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)) from
                   fun h₁₂ => Auto.distinct h₁₂ (·.ctorIdx) rfl)
                (Eq.symm ((Message.Accept_eq' p) m_2₃ h₁₀))
                rfl))
          h₁₀)
       (Auto.not_implies h₅ h₆))

theorem propose_keeps_one_proposal_per_ballot
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (one_proposal_per_ballot_holds' : Lemma.one_proposal_per_ballot s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.one_proposal_per_ballot s' :=
  fun m₁ h₂ m_2₃ h₄ h₅ => Classical.byContradiction fun h₆ =>
  have h₅₂ := And.right step'.2
  have h₅₃ := And.right (And.right (And.right (And.right (And.right h₅₂))))
  have h₅₄ :=
    Iff.mp
      ((Auto.mem_add s.sent
          (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
         m₁)
      (Auto.move (And.left h₂) (congr (congrArg _ h₅₃) rfl))
  have h₅₅ := And.right h₂
  have h₅₆ := (Message.Accept_eq' p) m₁ h₅₅
  have h₅₇ := And.right h₄
  have h₅₈ := (Message.Accept_eq' p) m_2₃ h₅₇
  have h₅₉ : ¬(m₁.proposal.value = m_2₃.proposal.value) := h₆
  have h₆₁ :=
    Or.resolve_left
      (Iff.mp
         ((Auto.mem_add s.sent
             (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
            m_2₃)
         (Auto.move (And.left h₄) (congr (congrArg _ h₅₃) rfl)))
      (fun h₆₀ =>
         Auto.clash
           (show m₁.proposal.value = m_2₃.proposal.value from
              congrArg _
                (Message.Accept.inj
                   (Eq.trans
                      (Eq.trans
                         (Eq.trans
                            (Eq.symm h₅₆)
                            (Or.resolve_right
                               h₅₄
                               (Auto.nand_left
                                  (Auto.contrapose
                                     (And.right (And.left h₅₂) m₁)
                                     (Auto.not_not_of
                                        (Eq.trans
                                           (Eq.trans
                                              h₅ (congrArg _ (Eq.symm (Message.Accept.inj (Eq.trans (Eq.symm h₆₀) h₅₈)))))
                                           (Eq.refl ballot₀))))
                                  h₅₅)))
                         (Eq.symm h₆₀))
                      h₅₈)))
           h₅₉)
  Auto.clash
    ((one_proposal_per_ballot_holds' m₁
        (And.intro
           (Or.resolve_left
              h₅₄
              (fun h₆₂ =>
                 And.right (And.left h₅₂) m_2₃ (And.intro h₆₁ h₅₇)
                   (Eq.trans
                      (Eq.trans
                         (Eq.symm h₅)
                         (congrArg _ (Eq.symm (Message.Accept.inj (Eq.trans (Eq.symm h₆₂) h₅₆)))))
                      (Eq.refl ballot₀))))
           h₅₅))
       m_2₃)
    (Auto.not_implies (And.intro h₆₁ h₅₇) (Auto.not_implies h₅ h₅₉))

theorem accept_keeps_one_proposal_per_ballot
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (one_proposal_per_ballot_holds' : Lemma.one_proposal_per_ballot s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.one_proposal_per_ballot s' :=
  fun m₁ h₂ m_2₃ h₄ h₅ => Classical.byContradiction fun h₆ =>
  have h₈ := And.right (And.right (And.right (And.right step'.2)))
  have h₉ := And.right h₂
  have h₁₀ := And.right h₄
  Auto.clash
    ((one_proposal_per_ballot_holds' m₁
        (And.intro
           (Or.resolve_left
              (Iff.mp
                 (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                    m₁)
                 (Auto.move (And.left h₂) (congr (congrArg _ h₈) rfl)))
              (Auto.differ
                 (show ¬(@Message.Accept p.acceptors p.values m₁.proposal = @Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
                    fun h₁₁ => Auto.distinct h₁₁ (·.ctorIdx) rfl)
                 (Eq.symm ((Message.Accept_eq' p) m₁ h₉))
                 rfl))
           h₉))
       m_2₃)
    (Auto.not_implies
       (And.intro
          (Or.resolve_left
             (Iff.mp
                (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                   m_2₃)
                (Auto.move (And.left h₄) (congr (congrArg _ h₈) rfl)))
             (Auto.differ
                (show ¬(@Message.Accept p.acceptors p.values m_2₃.proposal = @Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
                   fun h₁₂ => Auto.distinct h₁₂ (·.ctorIdx) rfl)
                (Eq.symm ((Message.Accept_eq' p) m_2₃ h₁₀))
                rfl))
          h₁₀)
       (Auto.not_implies h₅ h₆))

theorem start_gives_accepted_was_proposed
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.accepted_was_proposed s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move h₂ (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_accepted_was_proposed
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (accepted_was_proposed_holds' : Lemma.accepted_was_proposed s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.accepted_was_proposed s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.right (And.right (And.right step'.2))
  (Auto.contrapose
     (accepted_was_proposed_holds' m₁)
     (Auto.not_implies
        h₃
        (Auto.nor_right
           (Auto.neither_right
              (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀)
                 (@Message.Accept p.acceptors p.values m₁.proposal))
              (Auto.move_not
                 (show ¬(@Message.Accept p.acceptors p.values m₁.proposal ∈ s'.sent) from h₄)
                 (congr (congrArg _ h₆) rfl))))))
    (Or.resolve_left
       (Iff.mp
          (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₁)
          (Auto.move h₂ (congr (congrArg _ h₆) rfl)))
       (Auto.differ
          (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.proposal = @Message.Prepare p.acceptors p.values ballot₀) from
             fun h₇ => Auto.distinct h₇ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Accepted_eq' p) m₁ h₃))
          rfl))

theorem promise_keeps_accepted_was_proposed
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (accepted_was_proposed_holds' : Lemma.accepted_was_proposed s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.accepted_was_proposed s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.right (And.right (And.right (And.right step'.2)))
  (Auto.contrapose
     (accepted_was_proposed_holds' m₁)
     (Auto.not_implies
        h₃
        (Auto.nor_right
           (Auto.neither_right
              ((Auto.mem_add s.sent
                  (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                 (@Message.Accept p.acceptors p.values m₁.proposal))
              (Auto.move_not
                 (show ¬(@Message.Accept p.acceptors p.values m₁.proposal ∈ s'.sent) from h₄)
                 (congr (congrArg _ h₆) rfl))))))
    (Or.resolve_left
       (Iff.mp
          ((Auto.mem_add s.sent
              (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
             m₁)
          (Auto.move h₂ (congr (congrArg _ h₆) rfl)))
       (Auto.differ
          (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.proposal = @Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)) from
             fun h₇ => Auto.distinct h₇ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Accepted_eq' p) m₁ h₃))
          rfl))

theorem propose_keeps_accepted_was_proposed
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (accepted_was_proposed_holds' : Lemma.accepted_was_proposed s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.accepted_was_proposed s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅₀ :=
    And.right (And.right (And.right (And.right (And.right (And.right step'.2)))))
  (Auto.contrapose
     (accepted_was_proposed_holds' m₁)
     (Auto.not_implies
        h₃
        (Auto.nor_right
           (Auto.neither_right
              ((Auto.mem_add s.sent
                  (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                 (@Message.Accept p.acceptors p.values m₁.proposal))
              (Auto.move_not
                 (show ¬(@Message.Accept p.acceptors p.values m₁.proposal ∈ s'.sent) from h₄)
                 (congr (congrArg _ h₅₀) rfl))))))
    (Or.resolve_left
       (Iff.mp
          ((Auto.mem_add s.sent
              (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
             m₁)
          (Auto.move h₂ (congr (congrArg _ h₅₀) rfl)))
       (Auto.differ
          (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.proposal = @Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)) from
             fun h₅₁ => Auto.distinct h₅₁ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Accepted_eq' p) m₁ h₃))
          rfl))

theorem accept_keeps_accepted_was_proposed
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (accepted_was_proposed_holds' : Lemma.accepted_was_proposed s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.accepted_was_proposed s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.left step'.2
  have h₇ := And.right (And.right (And.right (And.right step'.2)))
  have h₈ :=
    Auto.nor_right
      (Auto.neither_right
         (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
            (@Message.Accept p.acceptors p.values m₁.proposal))
         (Auto.move_not
            (show ¬(@Message.Accept p.acceptors p.values m₁.proposal ∈ s'.sent) from h₄)
            (congr (congrArg _ h₇) rfl)))
  Auto.clash
    (And.left h₆)
    (Auto.move_not
       h₈
       (congrArg _
          (Eq.trans
             (congrArg _
                (Eq.symm
                   (And.right
                      (Message.Accepted.inj
                         (Eq.trans
                            (Eq.symm
                               (Or.resolve_right
                                  (Iff.mp
                                     (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                                        m₁)
                                     (Auto.move h₂ (congr (congrArg _ h₇) rfl)))
                                  (Auto.contrapose (accepted_was_proposed_holds' m₁) (Auto.not_implies h₃ h₈))))
                            ((Message.Accepted_eq' p) m₁ h₃))))))
             (Eq.symm ((Message.Accept_eq' p) m₀ (And.right h₆))))))

theorem start_gives_last_was_accepted
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.last_was_accepted s' :=
  fun a_2₁ => Classical.byContradiction fun h₂ =>
  Auto.clash
    ((Part.tabulate_2_get p) a_2₁)
    (Auto.differ
       (Auto.nor_left h₂) (congr (congrArg _ (And.left (And.right step'))) rfl) rfl)

theorem prepare_keeps_last_was_accepted
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (last_was_accepted_holds' : Lemma.last_was_accepted s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.last_was_accepted s' :=
  fun a_2₁ => Classical.byContradiction fun h₂ =>
  have h₄ := And.right step'.2
  have h₅ := And.right h₄
  have h₆ := And.left h₅
  have h₇ :=
    Or.resolve_left
      (last_was_accepted_holds' a_2₁)
      (Auto.differ (Auto.nor_left h₂) (congr (congrArg _ h₆) rfl) rfl)
  have h₈ : (s.last.get a_2₁).get! = (s'.last.get a_2₁).get! :=
    congrArg _ (congr (congrArg _ (Eq.symm h₆)) rfl)
  (Auto.neither_right
     (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀)
        (@Message.Accepted p.acceptors p.values a_2₁ (s'.last.get a_2₁).get!))
     (Auto.move_not
        (Auto.nand_left
           (Auto.nor_right h₂)
           (Auto.move
              (And.right h₇)
              (congr
                 (congrArg _ (congrArg _ h₈))
                 (congr (congrArg _ (Eq.symm (And.left h₄))) rfl))))
        (congr (congrArg _ (And.right h₅)) rfl)))
    (Or.inr (Auto.move (And.left h₇) (congrArg _ (congrArg _ h₈))))

theorem promise_keeps_last_was_accepted
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (last_was_accepted_holds' : Lemma.last_was_accepted s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.last_was_accepted s' :=
  fun a_2₁ => Classical.byContradiction fun h₂ =>
  have h₄ := And.right step'.2
  have h₅ := And.right h₄
  have h₆ := And.right h₅
  have h₇ := And.left h₆
  have h₈ :=
    Or.resolve_left
      (last_was_accepted_holds' a_2₁)
      (Auto.differ (Auto.nor_left h₂) (congr (congrArg _ h₇) rfl) rfl)
  have h₉ : (s.last.get a_2₁).get! = (s'.last.get a_2₁).get! :=
    congrArg _ (congr (congrArg _ (Eq.symm h₇)) rfl)
  have h₁₀ :=
    Auto.nand_right
      (Auto.nor_right h₂)
      (Auto.move
         (Iff.mpr
            ((Auto.mem_add s.sent
                (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
               (@Message.Accepted p.acceptors p.values a_2₁ (s.last.get a_2₁).get!))
            (Or.inr (And.left h₈)))
         (congr (congrArg _ (Eq.symm (And.right h₆))) (congrArg _ h₉)))
  have h₁₁ := And.right h₈
  have h₁₂ := And.left h₅
  h₁₀
    (Auto.move
       h₁₁
       (congr
          (congrArg _ (congrArg _ h₉))
          (Eq.trans
             (Eq.symm
                (Or.resolve_left
                   (Auto.table_other s.promised a_2₀ m₀.ballot a_2₁)
                   (fun h₁₃ =>
                      have h₁₄ := Eq.symm h₁₃
                      arithmetic_6ceedcb0
                        (And.left h₄)
                        h₁₁
                        h₁₀
                        (congrArg _ h₁₄)
                        (Eq.trans
                           (Eq.symm (Auto.table_set s.promised a_2₀ m₀.ballot))
                           (congr (congrArg _ (Eq.symm h₁₂)) h₁₄))
                        (congrArg _ h₉))))
             (congr (congrArg _ (Eq.symm h₁₂)) rfl))))

theorem propose_keeps_last_was_accepted
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (last_was_accepted_holds' : Lemma.last_was_accepted s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.last_was_accepted s' :=
  fun a_2₁ => Classical.byContradiction fun h₂ =>
  have h₄₈ := And.right (And.right (And.right (And.right step'.2)))
  have h₄₉ := And.right h₄₈
  have h₅₀ := And.left h₄₉
  have h₅₁ :=
    Or.resolve_left
      (last_was_accepted_holds' a_2₁)
      (Auto.differ (Auto.nor_left h₂) (congr (congrArg _ h₅₀) rfl) rfl)
  have h₅₂ : (s.last.get a_2₁).get! = (s'.last.get a_2₁).get! :=
    congrArg _ (congr (congrArg _ (Eq.symm h₅₀)) rfl)
  (Auto.neither_right
     ((Auto.mem_add s.sent
         (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
        (@Message.Accepted p.acceptors p.values a_2₁ (s'.last.get a_2₁).get!))
     (Auto.move_not
        (Auto.nand_left
           (Auto.nor_right h₂)
           (Auto.move
              (And.right h₅₁)
              (congr
                 (congrArg _ (congrArg _ h₅₂))
                 (congr (congrArg _ (Eq.symm (And.left h₄₈))) rfl))))
        (congr (congrArg _ (And.right h₄₉)) rfl)))
    (Or.inr (Auto.move (And.left h₅₁) (congrArg _ (congrArg _ h₅₂))))

theorem accept_keeps_last_was_accepted
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (last_was_accepted_holds' : Lemma.last_was_accepted s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.last_was_accepted s' :=
  fun a_2₁ => Classical.byContradiction fun h₂ =>
  have h₄ := Auto.nor_right h₂
  have h₅ :=
    Auto.mem_added s.sent
      (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
  have h₆ := And.right (And.right step'.2)
  have h₇ := And.right h₆
  have h₈ := And.right h₇
  have h₉ := Auto.table_other s.last a_2₀ (some m₀.proposal) a_2₁
  have h₁₀ := Auto.nor_left h₂
  have h₁₁ := And.left h₇
  have h₁₂ := last_was_accepted_holds' a_2₁
  have h₁₃ := Auto.table_set s.last a_2₀ (some m₀.proposal)
  have h₁₄ := Or.resolve_left (Auto.option_cases (s'.last.get a_2₁)) h₁₀
  have h₁₅ := And.left h₆
  have h₁₆ := Auto.table_set s.promised a_2₀ m₀.proposal.ballot
  have h₂₀ : ¬(a_2₁ = a_2₀) :=
    fun h₁₇ =>
      have h₁₈ := Eq.symm h₁₇
      have h₁₉ :=
        Option.some.inj
          (Eq.trans (Eq.trans (Eq.symm h₁₃) (congr (congrArg _ (Eq.symm h₁₁)) h₁₈)) h₁₄)
      arithmetic_2188da40
        (Auto.nand_right
           h₄
           (Auto.move h₅ (congr (congrArg _ (Eq.symm h₈)) (congr (congrArg _ h₁₈) h₁₉))))
        (Eq.trans (Eq.trans (congr (congrArg _ h₁₅) h₁₇) h₁₆) (congrArg _ h₁₉))
  have h₂₁ := Or.resolve_left h₉ h₂₀
  have h₂₂ : (s.last.get a_2₁).get! = (s'.last.get a_2₁).get! :=
    congrArg _ (Eq.trans (Eq.symm h₂₁) (congr (congrArg _ (Eq.symm h₁₁)) rfl))
  (Auto.nand_right
     h₄
     (Auto.move
        (show @Message.Accepted p.acceptors p.values a_2₁ (s.last.get a_2₁).get! ∈ s.sent.add (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
           Classical.byContradiction fun h₂₃ =>
             have h₂₄ :=
               Or.resolve_right
                 h₉
                 (Auto.differ
                    h₁₀
                    (congr (congrArg _ h₁₁) rfl)
                    (Eq.symm
                       (Or.resolve_right
                          h₁₂
                          (Auto.nand_of_left
                             (Auto.nor_right
                                (Auto.neither_right
                                   (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                                      (@Message.Accepted p.acceptors p.values a_2₁ (s.last.get a_2₁).get!))
                                   h₂₃))))))
             have h₂₅ := Eq.symm h₂₄
             have h₂₆ :=
               Option.some.inj
                 (Eq.trans (Eq.trans (Eq.symm h₁₃) (congr (congrArg _ (Eq.symm h₁₁)) h₂₅)) h₁₄)
             arithmetic_2188da40
               (Auto.nand_right
                  h₄
                  (Auto.move h₅ (congr (congrArg _ (Eq.symm h₈)) (congr (congrArg _ h₂₅) h₂₆))))
               (Eq.trans (Eq.trans (congr (congrArg _ h₁₅) h₂₄) h₁₆) (congrArg _ h₂₆)))
        (congr (congrArg _ (Eq.symm h₈)) (congrArg _ h₂₂))))
    (Auto.move
       (And.right
          (Or.resolve_left
             h₁₂ (Auto.differ h₁₀ (Eq.trans (congr (congrArg _ h₁₁) rfl) h₂₁) rfl)))
       (congr
          (congrArg _ (congrArg _ h₂₂))
          (Eq.trans
             (Eq.symm
                (Or.resolve_left
                   (Auto.table_other s.promised a_2₀ m₀.proposal.ballot a_2₁) h₂₀))
             (congr (congrArg _ (Eq.symm h₁₅)) rfl))))

theorem start_gives_last_is_the_latest
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.last_is_the_latest s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move h₂ (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_last_is_the_latest
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (last_is_the_latest_holds' : Lemma.last_is_the_latest s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.last_is_the_latest s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.right (And.right step'.2)
  have h₈ :=
    (last_is_the_latest_holds' m₁
       (Or.resolve_left
          (Iff.mp
             (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₁)
             (Auto.move h₂ (congr (congrArg _ (And.right h₆)) rfl)))
          (Auto.differ
             (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.proposal = @Message.Prepare p.acceptors p.values ballot₀) from
                fun h₇ => Auto.distinct h₇ (·.ctorIdx) rfl)
             (Eq.symm ((Message.Accepted_eq' p) m₁ h₃))
             rfl)))
      h₃
  have h₉ : s.last.get m₁.sender = s'.last.get m₁.sender :=
    congr (congrArg _ (Eq.symm (And.left h₆))) rfl
  Auto.nand_right h₄ (Auto.differ (And.left h₈) h₉ rfl)
    (Auto.move (And.right h₈) (congrArg _ (congrArg _ (congrArg _ h₉))))

theorem promise_keeps_last_is_the_latest
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (last_is_the_latest_holds' : Lemma.last_is_the_latest s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.last_is_the_latest s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.right (And.right (And.right step'.2))
  have h₈ :=
    (last_is_the_latest_holds' m₁
       (Or.resolve_left
          (Iff.mp
             ((Auto.mem_add s.sent
                 (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                m₁)
             (Auto.move h₂ (congr (congrArg _ (And.right h₆)) rfl)))
          (Auto.differ
             (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.proposal = @Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)) from
                fun h₇ => Auto.distinct h₇ (·.ctorIdx) rfl)
             (Eq.symm ((Message.Accepted_eq' p) m₁ h₃))
             rfl)))
      h₃
  have h₉ : s.last.get m₁.sender = s'.last.get m₁.sender :=
    congr (congrArg _ (Eq.symm (And.left h₆))) rfl
  Auto.nand_right h₄ (Auto.differ (And.left h₈) h₉ rfl)
    (Auto.move (And.right h₈) (congrArg _ (congrArg _ (congrArg _ h₉))))

theorem propose_keeps_last_is_the_latest
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (last_is_the_latest_holds' : Lemma.last_is_the_latest s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.last_is_the_latest s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅₀ := And.right (And.right (And.right (And.right (And.right step'.2))))
  have h₅₂ :=
    (last_is_the_latest_holds' m₁
       (Or.resolve_left
          (Iff.mp
             ((Auto.mem_add s.sent
                 (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                m₁)
             (Auto.move h₂ (congr (congrArg _ (And.right h₅₀)) rfl)))
          (Auto.differ
             (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.proposal = @Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)) from
                fun h₅₁ => Auto.distinct h₅₁ (·.ctorIdx) rfl)
             (Eq.symm ((Message.Accepted_eq' p) m₁ h₃))
             rfl)))
      h₃
  have h₅₃ : s.last.get m₁.sender = s'.last.get m₁.sender :=
    congr (congrArg _ (Eq.symm (And.left h₅₀))) rfl
  Auto.nand_right h₄ (Auto.differ (And.left h₅₂) h₅₃ rfl)
    (Auto.move (And.right h₅₂) (congrArg _ (congrArg _ (congrArg _ h₅₃))))

theorem accept_keeps_last_is_the_latest
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (last_was_accepted_holds' : Lemma.last_was_accepted s)
    (last_is_the_latest_holds' : Lemma.last_is_the_latest s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.last_is_the_latest s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₂₁ := And.right step'.2
  have h₂₂ := And.right (And.right h₂₁)
  have h₂₃ := Auto.table_set s.last a_2₀ (some m₀.proposal)
  have h₂₄ := And.left h₂₂
  have h₂₉ :=
    (last_is_the_latest_holds' m₁
       (Or.resolve_left
          (Iff.mp
             (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                m₁)
             (Auto.move h₂ (congr (congrArg _ (And.right h₂₂)) rfl)))
          (fun h₂₅ =>
             have h₂₆ :=
               Message.Accepted.inj
                 (Eq.trans (Eq.symm h₂₅) ((Message.Accepted_eq' p) m₁ h₃))
             have h₂₇ :=
               Eq.trans
                 (Eq.trans (Eq.symm h₂₃) (congrArg _ (And.left h₂₆)))
                 (congr (congrArg _ (Eq.symm h₂₄)) rfl)
             arithmetic_ad4caf61
               (Auto.nand_right
                  h₄
                  (Auto.differ
                     (show ¬(some m₀.proposal = (none : Option (Proposal p.values))) from
                        fun h₂₈ => Auto.distinct h₂₈ (·.ctorIdx) rfl)
                     h₂₇
                     rfl))
               (Eq.trans
                  (congrArg _ (Eq.symm (And.right h₂₆)))
                  (congrArg _ (Eq.trans (Eq.refl (some m₀.proposal).get!) (congrArg _ h₂₇)))))))
      h₃
  have h₃₀ := And.left h₂₉
  have h₃₁ := And.right h₂₉
  have h₃₆ :=
    Eq.trans
      (Eq.symm
         (Or.resolve_left
            (Auto.table_other s.last a_2₀ (some m₀.proposal) m₁.sender)
            (fun h₃₂ =>
               have h₃₃ := Eq.symm h₃₂
               have h₃₄ := Eq.trans (Eq.symm h₂₃) (congr (congrArg _ (Eq.symm h₂₄)) h₃₃)
               arithmetic_f30efa48
                 (And.left h₂₁)
                 h₃₁
                 (And.right (Or.resolve_left (last_was_accepted_holds' m₁.sender) h₃₀))
                 (Auto.nand_right
                    h₄
                    (Auto.differ
                       (show ¬(some m₀.proposal = (none : Option (Proposal p.values))) from
                          fun h₃₅ => Auto.distinct h₃₅ (·.ctorIdx) rfl)
                       h₃₄
                       rfl))
                 (congrArg _ h₃₃)
                 (congrArg _ (Eq.trans (Eq.refl (some m₀.proposal).get!) (congrArg _ h₃₄))))))
      (congr (congrArg _ (Eq.symm h₂₄)) rfl)
  Auto.nand_right h₄ (Auto.differ h₃₀ h₃₆ rfl)
    (Auto.move h₃₁ (congrArg _ (congrArg _ (congrArg _ h₃₆))))

theorem start_gives_promises_are_remembered
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.promises_are_remembered s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move h₂ (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_promises_are_remembered
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (promises_are_remembered_holds' : Lemma.promises_are_remembered s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.promises_are_remembered s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.right step'.2
  (Auto.contrapose
     (promises_are_remembered_holds' m₁)
     (Auto.not_implies
        h₃
        (Auto.move_not
           (show ¬(m₁.ballot ≤ s'.promised.get m₁.sender) from h₄)
           (congrArg _ (congr (congrArg _ (And.left h₆)) rfl)))))
    (Or.resolve_left
       (Iff.mp
          (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₁)
          (Auto.move h₂ (congr (congrArg _ (And.right (And.right h₆))) rfl)))
       (Auto.differ
          (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Prepare p.acceptors p.values ballot₀) from
             fun h₇ => Auto.distinct h₇ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Promise_eq' p) m₁ h₃))
          rfl))

theorem promise_keeps_promises_are_remembered
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (promises_are_remembered_holds' : Lemma.promises_are_remembered s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.promises_are_remembered s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.right step'.2
  have h₇ := And.right h₆
  have h₈ : ¬(m₁.ballot ≤ s'.promised.get m₁.sender) := h₄
  have h₉ := Auto.table_set s.promised a_2₀ m₀.ballot
  have h₁₀ := And.left h₇
  have h₁₃ :=
    (promises_are_remembered_holds' m₁
       (Or.resolve_left
          (Iff.mp
             ((Auto.mem_add s.sent
                 (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                m₁)
             (Auto.move h₂ (congr (congrArg _ (And.right (And.right h₇))) rfl)))
          (fun h₁₁ =>
             have h₁₂ :=
               Message.Promise.inj (Eq.trans (Eq.symm h₁₁) ((Message.Promise_eq' p) m₁ h₃))
             arithmetic_ad4caf61
               h₈
               (Eq.trans
                  (Eq.trans
                     (Eq.trans (Eq.symm (And.left (And.right h₁₂))) (Eq.symm h₉))
                     (congrArg _ (And.left h₁₂)))
                  (congr (congrArg _ (Eq.symm h₁₀)) rfl)))))
      h₃
  Auto.clash
    (show m₁.ballot ≤ s'.promised.get m₁.sender from
       Auto.move
         h₁₃
         (congrArg _
            (Eq.trans
               (Eq.symm
                  (Or.resolve_left
                     (Auto.table_other s.promised a_2₀ m₀.ballot m₁.sender)
                     (fun h₁₄ =>
                        have h₁₅ := Eq.symm h₁₄
                        arithmetic_37ca57f1
                          (And.left h₆)
                          h₁₃
                          h₈
                          (congrArg _ h₁₅)
                          (Eq.trans (Eq.symm h₉) (congr (congrArg _ (Eq.symm h₁₀)) h₁₅)))))
               (congr (congrArg _ (Eq.symm h₁₀)) rfl))))
    h₈

theorem propose_keeps_promises_are_remembered
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (promises_are_remembered_holds' : Lemma.promises_are_remembered s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.promises_are_remembered s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅₀ := And.right (And.right (And.right (And.right step'.2)))
  (Auto.contrapose
     (promises_are_remembered_holds' m₁)
     (Auto.not_implies
        h₃
        (Auto.move_not
           (show ¬(m₁.ballot ≤ s'.promised.get m₁.sender) from h₄)
           (congrArg _ (congr (congrArg _ (And.left h₅₀)) rfl)))))
    (Or.resolve_left
       (Iff.mp
          ((Auto.mem_add s.sent
              (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
             m₁)
          (Auto.move h₂ (congr (congrArg _ (And.right (And.right h₅₀))) rfl)))
       (Auto.differ
          (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)) from
             fun h₅₁ => Auto.distinct h₅₁ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Promise_eq' p) m₁ h₃))
          rfl))

theorem accept_keeps_promises_are_remembered
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (promises_are_remembered_holds' : Lemma.promises_are_remembered s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.promises_are_remembered s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.right step'.2
  have h₇ := And.right h₆
  have h₉ :=
    (promises_are_remembered_holds' m₁
       (Or.resolve_left
          (Iff.mp
             (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                m₁)
             (Auto.move h₂ (congr (congrArg _ (And.right (And.right h₇))) rfl)))
          (Auto.differ
             (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
                fun h₈ => Auto.distinct h₈ (·.ctorIdx) rfl)
             (Eq.symm ((Message.Promise_eq' p) m₁ h₃))
             rfl)))
      h₃
  have h₁₀ : ¬(m₁.ballot ≤ s'.promised.get m₁.sender) := h₄
  have h₁₁ := And.left h₇
  Auto.clash
    (show m₁.ballot ≤ s'.promised.get m₁.sender from
       Auto.move
         h₉
         (congrArg _
            (Eq.trans
               (Eq.symm
                  (Or.resolve_left
                     (Auto.table_other s.promised a_2₀ m₀.proposal.ballot m₁.sender)
                     (fun h₁₂ =>
                        have h₁₃ := Eq.symm h₁₂
                        arithmetic_38736f7b
                          (And.left h₆)
                          h₉
                          h₁₀
                          (congrArg _ h₁₃)
                          (Eq.trans
                             (Eq.symm (Auto.table_set s.promised a_2₀ m₀.proposal.ballot))
                             (congr (congrArg _ (Eq.symm h₁₁)) h₁₃)))))
               (congr (congrArg _ (Eq.symm h₁₁)) rfl))))
    h₁₀

theorem start_gives_reported_was_accepted
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.reported_was_accepted s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move h₂ (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_reported_was_accepted
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (reported_was_accepted_holds' : Lemma.reported_was_accepted s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.reported_was_accepted s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.left h₃
  have h₇ := And.right (And.right (And.right step'.2))
  (Auto.contrapose
     (reported_was_accepted_holds' m₁)
     (Auto.not_implies
        (And.intro h₆ (And.right h₃))
        (Auto.nor_right
           (Auto.neither_right
              (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀)
                 (@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get!))
              (Auto.move_not
                 (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get! ∈ s'.sent) from
                    h₄)
                 (congr (congrArg _ h₇) rfl))))))
    (Or.resolve_left
       (Iff.mp
          (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₁)
          (Auto.move h₂ (congr (congrArg _ h₇) rfl)))
       (Auto.differ
          (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Prepare p.acceptors p.values ballot₀) from
             fun h₈ => Auto.distinct h₈ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Promise_eq' p) m₁ h₆))
          rfl))

theorem promise_keeps_reported_was_accepted
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (last_was_accepted_holds' : Lemma.last_was_accepted s)
    (reported_was_accepted_holds' : Lemma.reported_was_accepted s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.reported_was_accepted s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₂₁ := And.right h₃
  have h₂₂ := And.right (And.right (And.right (And.right step'.2)))
  have h₂₃ := And.left h₃
  have h₂₄ :=
    Auto.nor_right
      (Auto.neither_right
         ((Auto.mem_add s.sent
             (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
            (@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get!))
         (Auto.move_not
            (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get! ∈ s'.sent) from
               h₄)
            (congr (congrArg _ h₂₂) rfl)))
  have h₂₅ :=
    Message.Promise.inj
      (Eq.trans
         (Eq.symm
            (Or.resolve_right
               (Iff.mp
                  ((Auto.mem_add s.sent
                      (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                     m₁)
                  (Auto.move h₂ (congr (congrArg _ h₂₂) rfl)))
               (Auto.contrapose
                  (reported_was_accepted_holds' m₁) (Auto.not_implies (And.intro h₂₃ h₂₁) h₂₄))))
         ((Message.Promise_eq' p) m₁ h₂₃))
  have h₂₆ := Eq.symm (And.right (And.right h₂₅))
  Auto.clash
    (Or.resolve_left (last_was_accepted_holds' a_2₀) (Auto.differ h₂₁ h₂₆ rfl))
    (Auto.nand_of_left
       (Auto.move_not
          h₂₄
          (congrArg _ (congr (congrArg _ (Eq.symm (And.left h₂₅))) (congrArg _ h₂₆)))))

theorem propose_keeps_reported_was_accepted
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (reported_was_accepted_holds' : Lemma.reported_was_accepted s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.reported_was_accepted s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₅₀ := And.left h₃
  have h₅₁ :=
    And.right (And.right (And.right (And.right (And.right (And.right step'.2)))))
  (Auto.contrapose
     (reported_was_accepted_holds' m₁)
     (Auto.not_implies
        (And.intro h₅₀ (And.right h₃))
        (Auto.nor_right
           (Auto.neither_right
              ((Auto.mem_add s.sent
                  (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                 (@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get!))
              (Auto.move_not
                 (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get! ∈ s'.sent) from
                    h₄)
                 (congr (congrArg _ h₅₁) rfl))))))
    (Or.resolve_left
       (Iff.mp
          ((Auto.mem_add s.sent
              (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
             m₁)
          (Auto.move h₂ (congr (congrArg _ h₅₁) rfl)))
       (Auto.differ
          (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)) from
             fun h₅₂ => Auto.distinct h₅₂ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Promise_eq' p) m₁ h₅₀))
          rfl))

theorem accept_keeps_reported_was_accepted
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (reported_was_accepted_holds' : Lemma.reported_was_accepted s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.reported_was_accepted s' :=
  fun m₁ h₂ h₃ => Classical.byContradiction fun h₄ =>
  have h₆ := And.left h₃
  have h₇ := And.right (And.right (And.right (And.right step'.2)))
  (Auto.contrapose
     (reported_was_accepted_holds' m₁)
     (Auto.not_implies
        (And.intro h₆ (And.right h₃))
        (Auto.nor_right
           (Auto.neither_right
              (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                 (@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get!))
              (Auto.move_not
                 (show ¬(@Message.Accepted p.acceptors p.values m₁.sender m₁.last.get! ∈ s'.sent) from
                    h₄)
                 (congr (congrArg _ h₇) rfl))))))
    (Or.resolve_left
       (Iff.mp
          (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
             m₁)
          (Auto.move h₂ (congr (congrArg _ h₇) rfl)))
       (Auto.differ
          (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
             fun h₈ => Auto.distinct h₈ (·.ctorIdx) rfl)
          (Eq.symm ((Message.Promise_eq' p) m₁ h₆))
          rfl))

theorem start_gives_reported_is_the_latest
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.reported_is_the_latest s' :=
  fun m₁ h₂ h₃ vote₄ h₅ h₆ => Classical.byContradiction fun h₇ =>
  Auto.clash
    (Auto.mem_empty m₁)
    (Auto.not_not_of
       (Auto.move h₂ (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_reported_is_the_latest
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (reported_is_the_latest_holds' : Lemma.reported_is_the_latest s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.reported_is_the_latest s' :=
  fun m₁ h₂ h₃ vote₄ h₅ h₆ => Classical.byContradiction fun h₇ =>
  have h₉ := And.right (And.right (And.right step'.2))
  have h₁₀ := And.left h₆
  have h₁₁ := And.right h₆
  Auto.clash
    (((reported_is_the_latest_holds' m₁
         (Or.resolve_left
            (Iff.mp
               (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₁)
               (Auto.move h₂ (congr (congrArg _ h₉) rfl)))
            (Auto.differ
               (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Prepare p.acceptors p.values ballot₀) from
                  fun h₁₂ => Auto.distinct h₁₂ (·.ctorIdx) rfl)
               (Eq.symm ((Message.Promise_eq' p) m₁ h₃))
               rfl)))
        h₃)
       vote₄)
    (Auto.not_implies
       (Or.resolve_left
          (Iff.mp
             (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) vote₄)
             (Auto.move h₅ (congr (congrArg _ h₉) rfl)))
          (Auto.differ
             (show ¬(@Message.Accepted p.acceptors p.values vote₄.sender vote₄.proposal = @Message.Prepare p.acceptors p.values ballot₀) from
                fun h₁₃ => Auto.distinct h₁₃ (·.ctorIdx) rfl)
             (Eq.symm ((Message.Accepted_eq' p) vote₄ h₁₀))
             rfl))
       (Auto.not_implies
          (And.intro h₁₀ (And.intro (And.left h₁₁) (And.right h₁₁))) h₇))

theorem promise_keeps_reported_is_the_latest
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (last_is_the_latest_holds' : Lemma.last_is_the_latest s)
    (reported_is_the_latest_holds' : Lemma.reported_is_the_latest s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.reported_is_the_latest s' :=
  fun m₁ h₂ h₃ vote₄ h₅ h₆ => Classical.byContradiction fun h₇ =>
  have h₂₄ := And.right (And.right (And.right (And.right step'.2)))
  have h₂₅ := And.left h₆
  have h₂₇ :=
    Or.resolve_left
      (Iff.mp
         ((Auto.mem_add s.sent
             (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
            vote₄)
         (Auto.move h₅ (congr (congrArg _ h₂₄) rfl)))
      (Auto.differ
         (show ¬(@Message.Accepted p.acceptors p.values vote₄.sender vote₄.proposal = @Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)) from
            fun h₂₆ => Auto.distinct h₂₆ (·.ctorIdx) rfl)
         (Eq.symm ((Message.Accepted_eq' p) vote₄ h₂₅))
         rfl)
  have h₂₈ := last_is_the_latest_holds' vote₄ h₂₇ h₂₅
  have h₂₉ := And.right h₆
  have h₃₀ := And.left h₂₉
  Auto.clash
    (((reported_is_the_latest_holds' m₁
         (Or.resolve_left
            (Iff.mp
               ((Auto.mem_add s.sent
                   (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                  m₁)
               (Auto.move h₂ (congr (congrArg _ h₂₄) rfl)))
            (fun h₃₁ =>
               have h₃₂ :=
                 Message.Promise.inj (Eq.trans (Eq.symm h₃₁) ((Message.Promise_eq' p) m₁ h₃))
               have h₃₃ : s.last.get vote₄.sender = m₁.last :=
                 Eq.trans
                   (congrArg _ (Eq.trans h₃₀ (Eq.symm (And.left h₃₂))))
                   (And.right (And.right h₃₂))
               Auto.nand_right h₇ (Auto.differ (And.left h₂₈) h₃₃ rfl)
                 (Auto.move (And.right h₂₈) (congrArg _ (congrArg _ (congrArg _ h₃₃)))))))
        h₃)
       vote₄)
    (Auto.not_implies
       h₂₇ (Auto.not_implies (And.intro h₂₅ (And.intro h₃₀ (And.right h₂₉))) h₇))

theorem propose_keeps_reported_is_the_latest
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (reported_is_the_latest_holds' : Lemma.reported_is_the_latest s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.reported_is_the_latest s' :=
  fun m₁ h₂ h₃ vote₄ h₅ h₆ => Classical.byContradiction fun h₇ =>
  have h₅₃ :=
    And.right (And.right (And.right (And.right (And.right (And.right step'.2)))))
  have h₅₄ := And.left h₆
  have h₅₅ := And.right h₆
  Auto.clash
    (((reported_is_the_latest_holds' m₁
         (Or.resolve_left
            (Iff.mp
               ((Auto.mem_add s.sent
                   (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                  m₁)
               (Auto.move h₂ (congr (congrArg _ h₅₃) rfl)))
            (Auto.differ
               (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)) from
                  fun h₅₆ => Auto.distinct h₅₆ (·.ctorIdx) rfl)
               (Eq.symm ((Message.Promise_eq' p) m₁ h₃))
               rfl)))
        h₃)
       vote₄)
    (Auto.not_implies
       (Or.resolve_left
          (Iff.mp
             ((Auto.mem_add s.sent
                 (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                vote₄)
             (Auto.move h₅ (congr (congrArg _ h₅₃) rfl)))
          (Auto.differ
             (show ¬(@Message.Accepted p.acceptors p.values vote₄.sender vote₄.proposal = @Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)) from
                fun h₅₇ => Auto.distinct h₅₇ (·.ctorIdx) rfl)
             (Eq.symm ((Message.Accepted_eq' p) vote₄ h₅₄))
             rfl))
       (Auto.not_implies
          (And.intro h₅₄ (And.intro (And.left h₅₅) (And.right h₅₅))) h₇))

theorem accept_keeps_reported_is_the_latest
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (promises_are_remembered_holds' : Lemma.promises_are_remembered s)
    (reported_is_the_latest_holds' : Lemma.reported_is_the_latest s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.reported_is_the_latest s' :=
  fun m₁ h₂ h₃ vote₄ h₅ h₆ => Classical.byContradiction fun h₇ =>
  have h₂₄ := And.right h₆
  have h₂₅ := And.right h₂₄
  have h₂₆ := And.right step'.2
  have h₂₇ := And.right (And.right (And.right h₂₆))
  have h₂₉ :=
    Or.resolve_left
      (Iff.mp
         (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
            m₁)
         (Auto.move h₂ (congr (congrArg _ h₂₇) rfl)))
      (Auto.differ
         (show ¬(@Message.Promise p.acceptors p.values m₁.sender m₁.ballot m₁.last = @Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
            fun h₂₈ => Auto.distinct h₂₈ (·.ctorIdx) rfl)
         (Eq.symm ((Message.Promise_eq' p) m₁ h₃))
         rfl)
  have h₃₀ := And.left h₆
  have h₃₁ := And.left h₂₄
  have h₃₂ :=
    Message.Accepted.inj
      (Eq.trans
         (Eq.symm
            (Or.resolve_right
               (Iff.mp
                  (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                     vote₄)
                  (Auto.move h₅ (congr (congrArg _ h₂₇) rfl)))
               (Auto.contrapose
                  (reported_is_the_latest_holds' m₁ h₂₉ h₃ vote₄)
                  (Auto.not_implies (And.intro h₃₀ (And.intro h₃₁ h₂₅)) h₇))))
         ((Message.Accepted_eq' p) vote₄ h₃₀))
  arithmetic_4a8c778e
    h₂₅
    (And.left h₂₆)
    (promises_are_remembered_holds' m₁ h₂₉ h₃)
    (congrArg _ (Eq.symm (And.right h₃₂)))
    (congrArg _ (Eq.trans (Eq.symm h₃₁) (Eq.symm (And.left h₃₂))))

theorem start_gives_other_values_are_ruled_out
    {p : Params} (s' : State p)
    (step' : Step.start s')
    : Lemma.other_values_are_ruled_out s' :=
  fun ballot₁ value₂ quorum₃ h₄ => Classical.byContradiction fun h₅ =>
  Exists.elim (Auto.not_all (Auto.nor_right h₅)) fun m₆ h₇ =>
  Auto.clash
    (Auto.mem_empty m₆)
    (Auto.not_not_of
       (Auto.move
          (And.left (Auto.premise h₇))
          (congr (congrArg _ (And.right (And.right step'))) rfl)))

theorem prepare_keeps_other_values_are_ruled_out
    {p : Params} (s s' : State p) (ballot₀ : Int)
    (other_values_are_ruled_out_holds' : Lemma.other_values_are_ruled_out s)
    (step' : Step.prepare s s' ballot₀)
    : Lemma.other_values_are_ruled_out s' :=
  fun ballot₁ value₂ quorum₃ h₄ => Classical.byContradiction fun h₅ =>
  Exists.elim (Auto.not_all (Auto.nor_right h₅)) fun m₆ h₇ =>
  Exists.elim
    (Auto.for_each
       (fun (quorum : FinSet (Fin p.acceptors)) =>
          Auto.for_each
            (fun (ballot : Int) =>
               Auto.for_each
                 (fun (value : Fin p.values) =>
                    Auto.witness
                      (default : Fin p.acceptors)
                      (fun (a_2 : Fin p.acceptors) =>
                         a_2 ∈ quorum ∧
                         ballot < s.promised.get a_2 ∧
                         ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot value) ∈ s.sent)))))) fun a_2₈ h₈ =>
  have h₂₃ := Auto.conclusion h₇
  have h₂₄ := Auto.premise h₇
  have h₂₅ := And.right step'.2
  have h₂₆ := And.right (And.right h₂₅)
  have h₂₇ := And.right h₂₄
  have h₂₈ := Auto.premise h₂₃
  have h₃₀ :=
    h₈
      quorum₃
      ballot₁
      value₂
      ((((Or.resolve_left
            (other_values_are_ruled_out_holds' ballot₁ value₂ quorum₃
               (And.intro (And.left h₄) (And.right h₄)))
            (Auto.not_not_of (Auto.not_not (Auto.nor_left h₅))))
           m₆)
          (And.intro
             (Or.resolve_left
                (Iff.mp
                   (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀) m₆)
                   (Auto.move (And.left h₂₄) (congr (congrArg _ h₂₆) rfl)))
                (Auto.differ
                   (show ¬(@Message.Accept p.acceptors p.values m₆.proposal = @Message.Prepare p.acceptors p.values ballot₀) from
                      fun h₂₉ => Auto.distinct h₂₉ (·.ctorIdx) rfl)
                   (Eq.symm ((Message.Accept_eq' p) m₆ h₂₇))
                   rfl))
             h₂₇))
         (And.intro (And.left h₂₈) (And.right h₂₈)))
  have h₃₁ := And.right h₃₀
  (Auto.nand_right
     (Auto.not_at (Auto.conclusion h₂₃) (a_2₈ quorum₃ ballot₁ value₂))
     (And.left h₃₀))
    (And.intro
       (Auto.move
          (And.left h₃₁)
          (congrArg _ (congr (congrArg _ (Eq.symm (And.left h₂₅))) rfl)))
       (Auto.move_not
          (Auto.neither_left
             (Auto.mem_add s.sent (@Message.Prepare p.acceptors p.values ballot₀)
                (@Message.Accepted p.acceptors p.values (a_2₈ quorum₃ ballot₁ value₂) (@Proposal.mk p.values ballot₁ value₂)))
             (Auto.nor_of (fun h₃₂ => Auto.distinct h₃₂ (·.ctorIdx) rfl) (And.right h₃₁)))
          (congr (congrArg _ (Eq.symm h₂₆)) rfl)))

theorem promise_keeps_other_values_are_ruled_out
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (other_values_are_ruled_out_holds' : Lemma.other_values_are_ruled_out s)
    (step' : Step.promise s s' m₀ a_2₀)
    : Lemma.other_values_are_ruled_out s' :=
  fun ballot₁ value₂ quorum₃ h₄ => Classical.byContradiction fun h₅ =>
  Exists.elim (Auto.not_all (Auto.nor_right h₅)) fun m₆ h₇ =>
  Exists.elim
    (Auto.for_each
       (fun (quorum : FinSet (Fin p.acceptors)) =>
          Auto.for_each
            (fun (ballot : Int) =>
               Auto.for_each
                 (fun (value : Fin p.values) =>
                    Auto.witness
                      a_2₀
                      (fun (a_2 : Fin p.acceptors) =>
                         a_2 ∈ quorum ∧
                         ballot < s.promised.get a_2 ∧
                         ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot value) ∈ s.sent)))))) fun a_2₈ h₈ =>
  have h₂₃ := Auto.conclusion h₇
  have h₂₄ := Auto.premise h₇
  have h₂₅ := And.right step'.2
  have h₂₆ := And.right h₂₅
  have h₂₇ := And.right (And.right h₂₆)
  have h₂₈ := And.right h₂₄
  have h₂₉ := Auto.premise h₂₃
  have h₃₁ :=
    h₈
      quorum₃
      ballot₁
      value₂
      ((((Or.resolve_left
            (other_values_are_ruled_out_holds' ballot₁ value₂ quorum₃
               (And.intro (And.left h₄) (And.right h₄)))
            (Auto.not_not_of (Auto.not_not (Auto.nor_left h₅))))
           m₆)
          (And.intro
             (Or.resolve_left
                (Iff.mp
                   ((Auto.mem_add s.sent
                       (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
                      m₆)
                   (Auto.move (And.left h₂₄) (congr (congrArg _ h₂₇) rfl)))
                (Auto.differ
                   (show ¬(@Message.Accept p.acceptors p.values m₆.proposal = @Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)) from
                      fun h₃₀ => Auto.distinct h₃₀ (·.ctorIdx) rfl)
                   (Eq.symm ((Message.Accept_eq' p) m₆ h₂₈))
                   rfl))
             h₂₈))
         (And.intro (And.left h₂₉) (And.right h₂₉)))
  have h₃₂ := And.right h₃₁
  have h₃₄ :=
    Auto.nand_left
      (Auto.nand_right
         (Auto.not_at (Auto.conclusion h₂₃) (a_2₈ quorum₃ ballot₁ value₂))
         (And.left h₃₁))
      (Auto.move_not
         (Auto.neither_left
            ((Auto.mem_add s.sent
                (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀)))
               (@Message.Accepted p.acceptors p.values (a_2₈ quorum₃ ballot₁ value₂) (@Proposal.mk p.values ballot₁ value₂)))
            (Auto.nor_of (fun h₃₃ => Auto.distinct h₃₃ (·.ctorIdx) rfl) (And.right h₃₂)))
         (congr (congrArg _ (Eq.symm h₂₇)) rfl))
  have h₃₅ := And.left h₃₂
  have h₃₆ := And.left h₂₆
  h₃₄
    (Auto.move
       h₃₅
       (congrArg _
          (Eq.trans
             (Eq.symm
                (Or.resolve_left
                   (Auto.table_other s.promised a_2₀ m₀.ballot (a_2₈ quorum₃ ballot₁ value₂))
                   (fun h₃₇ =>
                      have h₃₈ := Eq.symm h₃₇
                      arithmetic_d078a19e
                        (And.left h₂₅)
                        h₃₅
                        h₃₄
                        (congrArg _ h₃₈)
                        (Eq.trans
                           (Eq.trans
                              (Eq.symm (Auto.table_set s.promised a_2₀ m₀.ballot)) (congrArg _ h₃₈))
                           (congr (congrArg _ (Eq.symm h₃₆)) rfl)))))
             (congr (congrArg _ (Eq.symm h₃₆)) rfl))))

theorem propose_keeps_other_values_are_ruled_out
    {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors))
    (one_proposal_per_ballot_holds' : Lemma.one_proposal_per_ballot s)
    (accepted_was_proposed_holds' : Lemma.accepted_was_proposed s)
    (promises_are_remembered_holds' : Lemma.promises_are_remembered s)
    (reported_was_accepted_holds' : Lemma.reported_was_accepted s)
    (reported_is_the_latest_holds' : Lemma.reported_is_the_latest s)
    (other_values_are_ruled_out_holds' : Lemma.other_values_are_ruled_out s)
    (step' : Step.propose s s' ballot₀ value₀ quorum₀)
    : Lemma.other_values_are_ruled_out s' :=
  fun ballot₁ value₂ quorum₃ h₄ => Classical.byContradiction fun h₅ =>
  Exists.elim (Auto.not_all (Auto.nor_right h₅)) fun m₆ h₇ =>
  Exists.elim
    (Auto.for_each
       (fun (quorum : FinSet (Fin p.acceptors)) =>
          Auto.for_each
            (fun (ballot : Int) =>
               Auto.for_each
                 (fun (value : Fin p.values) =>
                    Auto.witness
                      (default : Fin p.acceptors)
                      (fun (a_2 : Fin p.acceptors) =>
                         a_2 ∈ quorum ∧
                         ballot < s.promised.get a_2 ∧
                         ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot value) ∈ s.sent)))))) fun a_2₈ h₈ =>
  Exists.elim
    (Auto.for_each
       (fun (s'' : FinSet (Fin p.acceptors)) =>
          Auto.for_each
            (fun (t'' : FinSet (Fin p.acceptors)) =>
               Auto.witness
                 (default : Fin p.acceptors)
                 (fun (x''' : Fin p.acceptors) => x''' ∈ s'' ∧ x''' ∈ t'')))) fun x₁₈ h₁₈ =>
  Exists.elim
    (Auto.for_each
       (fun (promises : FinSet (Message p.acceptors p.values)) =>
          Auto.for_each
            (fun (x : Fin p.acceptors) =>
               Auto.counterexample
                 (@Message.Prepare p.acceptors p.values (0 : Int))
                 (fun (m : Message p.acceptors p.values) => m ∈ promises → ¬(x = m.sender))))) fun m₂₄ h₂₄ =>
  Exists.elim
    (Auto.for_each
       (fun (promises : FinSet (Message p.acceptors p.values)) =>
          Auto.for_each
            (fun (x : Proposal p.values) =>
               Auto.counterexample
                 (@Message.Prepare p.acceptors p.values (0 : Int))
                 (fun (m : Message p.acceptors p.values) =>
                    m ∈ promises ∧ ¬(m.last = (none : Option (Proposal p.values))) →
                    ¬(x = m.last.get!))))) fun m₄₂ h₄₂ =>
  have h₅₅ := And.right step'.2
  have h₅₆ := Auto.not_not (Auto.nor_left h₅)
  have h₅₈ :=
    h₁₈
      quorum₀
      quorum₃
      (Auto.meet quorum₀ quorum₃
         (Classical.byContradiction fun h₅₇ =>
            arithmetic_9da91d7c (And.left (And.left h₅₅)) h₅₆ h₅₇))
  have h₅₉ := And.right h₅₅
  have h₆₀ :=
    h₂₄
      (Part.filter_3 p s ballot₀ quorum₀)
      (x₁₈ quorum₀ quorum₃)
      (Iff.mp
         ((Part.map_2_mem p) (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃))
         (Auto.move
            (And.left h₅₈)
            (congr
               (congrArg _
                  (Eq.symm
                     (Iff.mp
                        (Auto.same_iff (Part.map_2 p (Part.filter_3 p s ballot₀ quorum₀)) quorum₀)
                        (And.left h₅₉))))
               rfl)))
  have h₆₁ := Auto.premise h₆₀
  have h₆₂ :=
    Iff.mp
      ((Part.filter_3_mem p) s ballot₀ quorum₀
         (m₂₄ (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃)))
      h₆₁
  have h₆₃ := And.left h₆₂
  have h₆₄ := And.right h₆₂
  have h₆₅ := And.left h₆₄
  have h₆₆ := Auto.conclusion h₇
  have h₆₇ := Auto.premise h₆₆
  have h₆₈ := And.left h₆₇
  have h₆₉ := Auto.conclusion h₆₆
  have h₇₀ := Auto.premise h₇
  have h₇₁ := And.right h₇₀
  have h₇₂ := (Message.Accept_eq' p) m₆ h₇₁
  have h₇₃ := And.right h₅₉
  have h₇₄ := And.right h₇₃
  have h₇₅ := And.right (And.right h₇₄)
  have h₇₆ := And.right h₆₇
  have h₇₇ := And.left h₇₄
  have h₈₂ : ¬(ballot₁ < m₆.proposal.ballot ∧ ¬(m₆.proposal.value = value₂) → ∃ (a_2 : Fin p.acceptors), a_2 ∈ quorum₃ ∧ ballot₁ < s.promised.get a_2 ∧ ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot₁ value₂) ∈ s.sent)) :=
    fun h₇₈ =>
      have h₇₉ := h₈ quorum₃ ballot₁ value₂ (h₇₈ (And.intro h₆₈ h₇₆))
      have h₈₀ := And.right h₇₉
      (Auto.nand_right
         (Auto.not_at h₆₉ (a_2₈ quorum₃ ballot₁ value₂)) (And.left h₇₉))
        (And.intro
           (Auto.move (And.left h₈₀) (congrArg _ (congr (congrArg _ (Eq.symm h₇₇)) rfl)))
           (Auto.move_not
              (Auto.neither_left
                 ((Auto.mem_add s.sent
                     (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                    (@Message.Accepted p.acceptors p.values (a_2₈ quorum₃ ballot₁ value₂) (@Proposal.mk p.values ballot₁ value₂)))
                 (Auto.nor_of (fun h₈₁ => Auto.distinct h₈₁ (·.ctorIdx) rfl) (And.right h₈₀)))
              (congr (congrArg _ (Eq.symm h₇₅)) rfl)))
  have h₈₃ :=
    Or.resolve_right
      (Iff.mp
         ((Auto.mem_add s.sent
             (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
            m₆)
         (Auto.move (And.left h₇₀) (congr (congrArg _ h₇₅) rfl)))
      (Auto.nand_left
         (Auto.contrapose
            ((Or.resolve_left
                (other_values_are_ruled_out_holds' ballot₁ value₂ quorum₃
                   (And.intro (And.left h₄) (And.right h₄)))
                (Auto.not_not_of h₅₆))
               m₆)
            h₈₂)
         h₇₁)
  have h₈₄ := Message.Accept.inj (Eq.trans (Eq.symm h₈₃) h₇₂)
  have h₈₅ := And.left (And.right h₆₄)
  have h₈₆ := Auto.not_not (Auto.conclusion h₆₀)
  have h₈₉ : @Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂) ∈ s.sent :=
    Classical.byContradiction fun h₈₇ =>
      arithmetic_fc92f97c
        h₆₈
        (((promises_are_remembered_holds'
             (m₂₄ (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃)))
            h₆₃)
           h₆₅)
        (Auto.nand_left
           (Auto.nand_right (Auto.not_at h₆₉ (x₁₈ quorum₀ quorum₃)) (And.right h₅₈))
           (Auto.move_not
              (Auto.neither_left
                 ((Auto.mem_add s.sent
                     (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀)))
                    (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)))
                 (Auto.nor_of
                    (Auto.differ
                       (show ¬(@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂) = @Message.Accept p.acceptors p.values m₆.proposal) from
                          fun h₈₈ => Auto.distinct h₈₈ (·.ctorIdx) rfl)
                       rfl
                       (Eq.trans (Eq.symm h₇₂) h₈₃))
                    h₈₇))
              (congr (congrArg _ (Eq.symm h₇₅)) rfl)))
        (Eq.trans
           (Eq.trans (congrArg _ (Eq.symm h₈₄)) (Eq.refl ballot₀)) (Eq.symm h₈₅))
        (congr (congrArg _ h₇₇) h₈₆)
  have h₉₀ : @Proposal.mk p.values ballot₁ value₂ = (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)).proposal :=
    Eq.refl
      (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)).proposal
  have h₉₁ : ballot₁ = (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)).proposal.ballot :=
    Eq.trans
      (Eq.refl (@Proposal.mk p.values ballot₁ value₂).ballot) (congrArg _ h₉₀)
  have h₉₂ := Eq.symm h₈₄
  have h₉₃ :=
    (((((reported_is_the_latest_holds'
           (m₂₄ (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃)))
          h₆₃)
         h₆₅)
        (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)))
       h₈₉)
      (And.intro
         rfl
         (And.intro
            (Eq.trans (Eq.refl (x₁₈ quorum₀ quorum₃)) h₈₆)
            (Auto.move
               h₆₈
               (congr
                  (congrArg _ h₉₁)
                  (Eq.trans (Eq.trans (congrArg _ h₉₂) (Eq.refl ballot₀)) (Eq.symm h₈₅))))))
  have h₉₄ := And.right h₉₃
  have h₉₅ := And.left h₉₃
  have h₉₆ :=
    ((Part.sort_1_first p) (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))
       (m₂₄ (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃)).last.get!)
      (((Part.sort_1_has p) (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))
          (m₂₄ (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃)).last.get!)
         (((Part.map_3_has p) (Part.filter_3 p s ballot₀ quorum₀)
             (m₂₄ (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃)))
            (And.intro h₆₁ h₉₅)))
  have h₉₇ :=
    h₄₂
      (Part.filter_3 p s ballot₀ quorum₀)
      (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))
      (Iff.mp
         ((Part.map_3_mem p) (Part.filter_3 p s ballot₀ quorum₀)
            (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int)))
         (Iff.mp
            ((Part.sort_1_mem p) (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))
               (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int)))
            (And.left h₉₆)))
  have h₉₈ := Auto.premise h₉₇
  have h₉₉ :=
    Iff.mp
      ((Part.filter_3_mem p) s ballot₀ quorum₀
         (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))))
      (And.left h₉₈)
  have h₁₀₀ :=
    ((accepted_was_proposed_holds'
        (@Message.Accepted p.acceptors p.values (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).sender (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!))
       (((reported_was_accepted_holds'
            (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))))
           (And.left h₉₉))
          (And.intro (And.left (And.right h₉₉)) (And.right h₉₈))))
      rfl
  have h₁₀₁ : @Message.Accept p.acceptors p.values (@Message.Accepted p.acceptors p.values (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).sender (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!).proposal = @Message.Accept p.acceptors p.values (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get! :=
    congrArg _
      (Eq.refl
         (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!)
  have h₁₀₂ : (@Message.Accept p.acceptors p.values (@Message.Accepted p.acceptors p.values (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).sender (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!).proposal).isAccept = true :=
    Eq.trans (congrArg _ h₁₀₁) (Eq.refl true)
  have h₁₀₃ := Auto.not_not (Auto.conclusion h₉₇)
  have h₁₀₅ : ¬((@Message.Accept p.acceptors p.values (@Message.Accepted p.acceptors p.values (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).sender (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!).proposal).proposal.value = value₂) :=
    Classical.byContradiction fun h₁₀₄ =>
      Auto.clash
        ((Or.resolve_right
            (And.left h₇₃)
            (Auto.differ
               h₇₆
               (Eq.trans (congrArg _ h₉₂) (Eq.refl value₀))
               (Eq.trans
                  (Eq.symm (Auto.not_not h₁₀₄))
                  (congrArg _
                     (Eq.trans
                        (Eq.trans
                           (congrArg _ h₁₀₁)
                           (Eq.refl
                              (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!))
                        (Eq.symm h₁₀₃))))))
           (m₂₄ (Part.filter_3 p s ballot₀ quorum₀) (x₁₈ quorum₀ quorum₃)))
        (Auto.not_implies (And.intro h₆₂ h₉₅) id)
  have h₁₀₆ :=
    Auto.nand_left
      (Auto.contrapose
         (((Or.resolve_left
              (other_values_are_ruled_out_holds' ballot₁ value₂ quorum₃
                 (And.intro (And.left h₄) (And.right h₄)))
              (Auto.not_not_of h₅₆))
             (@Message.Accept p.acceptors p.values (@Message.Accepted p.acceptors p.values (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).sender (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!).proposal))
            (And.intro h₁₀₀ h₁₀₂))
         (Auto.conclusion h₈₂))
      h₁₀₅
  have h₁₀₇ : @Proposal.mk p.values ballot₁ value₂ = (@Message.Accept p.acceptors p.values (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)).proposal).proposal :=
    Eq.trans
      (Eq.refl
         (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₁ value₂)).proposal)
      (congrArg _ (congrArg _ h₉₀))
  arithmetic_b61a0b80 (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int)).ballot
    h₉₄
    h₁₀₆
    (Auto.contrapose
       ((((one_proposal_per_ballot_holds'
             (@Message.Accept p.acceptors p.values (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)).proposal))
            (And.intro
               (((accepted_was_proposed_holds'
                    (@Message.Accepted p.acceptors p.values (x₁₈ quorum₀ quorum₃) (@Proposal.mk p.values ballot₁ value₂)))
                   h₈₉)
                  rfl)
               (Eq.trans
                  (congrArg _ (congrArg _ (Eq.refl (@Proposal.mk p.values ballot₁ value₂))))
                  (Eq.refl true))))
           (@Message.Accept p.acceptors p.values (@Message.Accepted p.acceptors p.values (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).sender (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!).proposal))
          (And.intro h₁₀₀ h₁₀₂))
       (Auto.differ_swapped
          h₁₀₅
          rfl
          (Eq.trans
             (Eq.refl (@Proposal.mk p.values ballot₁ value₂).value) (congrArg _ h₁₀₇))))
    h₉₁
    (Eq.trans
       (Eq.refl (@Proposal.mk p.values ballot₁ value₂).ballot) (congrArg _ h₁₀₇))
    (congrArg _
       (Eq.trans
          (Eq.trans
             (congrArg _ h₁₀₁)
             (Eq.refl
                (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!))
          (Eq.symm h₁₀₃)))
    (Eq.symm
       (And.left
          (Or.resolve_left
             (And.right h₉₆)
             (fun h₁₀₈ =>
                arithmetic_2867c776
                  h₁₀₈
                  h₉₄
                  h₁₀₆
                  h₉₁
                  (congrArg _
                     (Eq.trans
                        (Eq.trans
                           (congrArg _ h₁₀₁)
                           (Eq.refl
                              (m₄₂ (Part.filter_3 p s ballot₀ quorum₀) (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int))).last.get!))
                        (Eq.symm h₁₀₃)))))))

theorem accept_keeps_other_values_are_ruled_out
    {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors)
    (other_values_are_ruled_out_holds' : Lemma.other_values_are_ruled_out s)
    (step' : Step.accept s s' m₀ a_2₀)
    : Lemma.other_values_are_ruled_out s' :=
  fun ballot₁ value₂ quorum₃ h₄ => Classical.byContradiction fun h₅ =>
  Exists.elim (Auto.not_all (Auto.nor_right h₅)) fun m₆ h₇ =>
  Exists.elim
    (Auto.for_each
       (fun (quorum : FinSet (Fin p.acceptors)) =>
          Auto.for_each
            (fun (ballot : Int) =>
               Auto.for_each
                 (fun (value : Fin p.values) =>
                    Auto.witness
                      a_2₀
                      (fun (a_2 : Fin p.acceptors) =>
                         a_2 ∈ quorum ∧
                         ballot < s.promised.get a_2 ∧
                         ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot value) ∈ s.sent)))))) fun a_2₈ h₈ =>
  have h₂₃ := Auto.conclusion h₇
  have h₂₄ := Auto.premise h₇
  have h₂₅ := And.right step'.2
  have h₂₆ := And.right h₂₅
  have h₂₇ := And.right (And.right h₂₆)
  have h₂₈ := And.right h₂₄
  have h₂₉ := Auto.premise h₂₃
  have h₃₁ :=
    h₈
      quorum₃
      ballot₁
      value₂
      ((((Or.resolve_left
            (other_values_are_ruled_out_holds' ballot₁ value₂ quorum₃
               (And.intro (And.left h₄) (And.right h₄)))
            (Auto.not_not_of (Auto.not_not (Auto.nor_left h₅))))
           m₆)
          (And.intro
             (Or.resolve_left
                (Iff.mp
                   (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                      m₆)
                   (Auto.move (And.left h₂₄) (congr (congrArg _ h₂₇) rfl)))
                (Auto.differ
                   (show ¬(@Message.Accept p.acceptors p.values m₆.proposal = @Message.Accepted p.acceptors p.values a_2₀ m₀.proposal) from
                      fun h₃₀ => Auto.distinct h₃₀ (·.ctorIdx) rfl)
                   (Eq.symm ((Message.Accept_eq' p) m₆ h₂₈))
                   rfl))
             h₂₈))
         (And.intro (And.left h₂₉) (And.right h₂₉)))
  have h₃₂ := And.right h₃₁
  have h₃₃ := And.left h₃₂
  have h₃₄ := And.left h₂₅
  have h₃₇ :=
    Auto.nand_left
      (Auto.nand_right
         (Auto.not_at (Auto.conclusion h₂₃) (a_2₈ quorum₃ ballot₁ value₂))
         (And.left h₃₁))
      (Classical.byContradiction fun h₃₅ =>
         have h₃₆ :=
           Message.Accepted.inj
             (Or.resolve_right
                (Iff.mp
                   (Auto.mem_add s.sent (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)
                      (@Message.Accepted p.acceptors p.values (a_2₈ quorum₃ ballot₁ value₂) (@Proposal.mk p.values ballot₁ value₂)))
                   (Auto.move (Auto.not_not h₃₅) (congr (congrArg _ h₂₇) rfl)))
                (And.right h₃₂))
         arithmetic_da45fd2a
           h₃₃
           h₃₄
           (congrArg _ (Eq.symm (And.left h₃₆)))
           (Eq.symm
              (And.left
                 (Proposal.mk.inj
                    (Eq.trans
                       (And.right h₃₆)
                       (Eq.refl (@Proposal.mk p.values m₀.proposal.ballot m₀.proposal.value)))))))
  have h₃₈ := And.left h₂₆
  h₃₇
    (Auto.move
       h₃₃
       (congrArg _
          (Eq.trans
             (Eq.symm
                (Or.resolve_left
                   (Auto.table_other s.promised a_2₀ m₀.proposal.ballot
                      (a_2₈ quorum₃ ballot₁ value₂))
                   (fun h₃₉ =>
                      have h₄₀ := Eq.symm h₃₉
                      arithmetic_da9d1cdb
                        h₃₃
                        h₃₄
                        h₃₇
                        (congrArg _ h₄₀)
                        (Eq.trans
                           (Eq.trans
                              (Eq.symm (Auto.table_set s.promised a_2₀ m₀.proposal.ballot))
                              (congrArg _ h₄₀))
                           (congr (congrArg _ (Eq.symm h₃₈)) rfl)))))
             (congr (congrArg _ (Eq.symm h₃₈)) rfl))))

end

/-- What every step keeps. -/
structure Inductive' {p : Params} (s : State p) : Prop where
  proposals_are_in_range : Lemma.proposals_are_in_range s
  one_proposal_per_ballot : Lemma.one_proposal_per_ballot s
  accepted_was_proposed : Lemma.accepted_was_proposed s
  last_was_accepted : Lemma.last_was_accepted s
  last_is_the_latest : Lemma.last_is_the_latest s
  promises_are_remembered : Lemma.promises_are_remembered s
  reported_was_accepted : Lemma.reported_was_accepted s
  reported_is_the_latest : Lemma.reported_is_the_latest s
  other_values_are_ruled_out : Lemma.other_values_are_ruled_out s

theorem at_first' (p : Params) : ∀ s ∈ initial p, Inductive' s :=
  Auto.each_result
    (fun s' h =>
       have step' := start_taken' s' h
       ⟨start_gives_proposals_are_in_range s' step',
        start_gives_one_proposal_per_ballot s' step',
        start_gives_accepted_was_proposed s' step',
        start_gives_last_was_accepted s' step',
        start_gives_last_is_the_latest s' step',
        start_gives_promises_are_remembered s' step',
        start_gives_reported_was_accepted s' step',
        start_gives_reported_is_the_latest s' step',
        start_gives_other_values_are_ruled_out s' step'⟩)

theorem is_kept'
    (p : Params)
    (s s' : State p) (a : Action p)
    (inductive' : Inductive' s)
    (h : step s a = some s')
    : Inductive' s' :=
  by
    cases a with
    | prepare ballot₀ =>
      have step' := prepare_taken' s s' ballot₀ h
      exact
        ⟨prepare_keeps_proposals_are_in_range s s' ballot₀
           inductive'.proposals_are_in_range step',
         prepare_keeps_one_proposal_per_ballot s s' ballot₀
           inductive'.one_proposal_per_ballot step',
         prepare_keeps_accepted_was_proposed s s' ballot₀
           inductive'.accepted_was_proposed step',
         prepare_keeps_last_was_accepted s s' ballot₀
           inductive'.last_was_accepted step',
         prepare_keeps_last_is_the_latest s s' ballot₀
           inductive'.last_is_the_latest step',
         prepare_keeps_promises_are_remembered s s' ballot₀
           inductive'.promises_are_remembered step',
         prepare_keeps_reported_was_accepted s s' ballot₀
           inductive'.reported_was_accepted step',
         prepare_keeps_reported_is_the_latest s s' ballot₀
           inductive'.reported_is_the_latest step',
         prepare_keeps_other_values_are_ruled_out s s' ballot₀
           inductive'.other_values_are_ruled_out step'⟩
    | promise m₀ a_2₀ =>
      have step' := promise_taken' s s' m₀ a_2₀ h
      exact
        ⟨promise_keeps_proposals_are_in_range s s' m₀ a_2₀
           inductive'.proposals_are_in_range step',
         promise_keeps_one_proposal_per_ballot s s' m₀ a_2₀
           inductive'.one_proposal_per_ballot step',
         promise_keeps_accepted_was_proposed s s' m₀ a_2₀
           inductive'.accepted_was_proposed step',
         promise_keeps_last_was_accepted s s' m₀ a_2₀
           inductive'.last_was_accepted step',
         promise_keeps_last_is_the_latest s s' m₀ a_2₀
           inductive'.last_is_the_latest step',
         promise_keeps_promises_are_remembered s s' m₀ a_2₀
           inductive'.promises_are_remembered step',
         promise_keeps_reported_was_accepted s s' m₀ a_2₀
           inductive'.last_was_accepted inductive'.reported_was_accepted step',
         promise_keeps_reported_is_the_latest s s' m₀ a_2₀
           inductive'.last_is_the_latest inductive'.reported_is_the_latest step',
         promise_keeps_other_values_are_ruled_out s s' m₀ a_2₀
           inductive'.other_values_are_ruled_out step'⟩
    | propose ballot₀ value₀ quorum₀ =>
      have step' := propose_taken' s s' ballot₀ value₀ quorum₀ h
      exact
        ⟨propose_keeps_proposals_are_in_range s s' ballot₀ value₀ quorum₀
           inductive'.proposals_are_in_range step',
         propose_keeps_one_proposal_per_ballot s s' ballot₀ value₀ quorum₀
           inductive'.one_proposal_per_ballot step',
         propose_keeps_accepted_was_proposed s s' ballot₀ value₀ quorum₀
           inductive'.accepted_was_proposed step',
         propose_keeps_last_was_accepted s s' ballot₀ value₀ quorum₀
           inductive'.last_was_accepted step',
         propose_keeps_last_is_the_latest s s' ballot₀ value₀ quorum₀
           inductive'.last_is_the_latest step',
         propose_keeps_promises_are_remembered s s' ballot₀ value₀ quorum₀
           inductive'.promises_are_remembered step',
         propose_keeps_reported_was_accepted s s' ballot₀ value₀ quorum₀
           inductive'.reported_was_accepted step',
         propose_keeps_reported_is_the_latest s s' ballot₀ value₀ quorum₀
           inductive'.reported_is_the_latest step',
         propose_keeps_other_values_are_ruled_out s s' ballot₀ value₀ quorum₀
           inductive'.one_proposal_per_ballot
           inductive'.accepted_was_proposed
           inductive'.promises_are_remembered
           inductive'.reported_was_accepted
           inductive'.reported_is_the_latest
           inductive'.other_values_are_ruled_out
           step'⟩
    | accept m₀ a_2₀ =>
      have step' := accept_taken' s s' m₀ a_2₀ h
      exact
        ⟨accept_keeps_proposals_are_in_range s s' m₀ a_2₀
           inductive'.proposals_are_in_range step',
         accept_keeps_one_proposal_per_ballot s s' m₀ a_2₀
           inductive'.one_proposal_per_ballot step',
         accept_keeps_accepted_was_proposed s s' m₀ a_2₀
           inductive'.accepted_was_proposed step',
         accept_keeps_last_was_accepted s s' m₀ a_2₀
           inductive'.last_was_accepted step',
         accept_keeps_last_is_the_latest s s' m₀ a_2₀
           inductive'.last_was_accepted inductive'.last_is_the_latest step',
         accept_keeps_promises_are_remembered s s' m₀ a_2₀
           inductive'.promises_are_remembered step',
         accept_keeps_reported_was_accepted s s' m₀ a_2₀
           inductive'.reported_was_accepted step',
         accept_keeps_reported_is_the_latest s s' m₀ a_2₀
           inductive'.promises_are_remembered inductive'.reported_is_the_latest step',
         accept_keeps_other_values_are_ruled_out s s' m₀ a_2₀
           inductive'.other_values_are_ruled_out step'⟩

theorem always' (p : Params) : (machine p).Invariant Inductive' :=
  Auto.induction (at_first' p) fun s before a s' => is_kept' p s s' a before

theorem _root_.Paxos.agreement : Claim.agreement :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back
        (agreement_follows s
           inductive'.proposals_are_in_range
           inductive'.one_proposal_per_ballot
           inductive'.other_values_are_ruled_out)
        (Auto.decide_iff
           (Auto.at_most_one
              (Auto.all_set_map
                 (Auto.all_set_filter
                    (Auto.all_set_map
                       (forall_congr'
                          (fun m =>
                             imp_congr
                               (Auto.in_set_filter Iff.rfl Iff.rfl)
                               (imp_congr
                                  (Auto.decide_iff Iff.rfl)
                                  (Auto.all_set_map
                                     (Auto.all_set_filter
                                        (Auto.all_set_map
                                           (forall_congr'
                                              (fun m_2 =>
                                                 imp_congr
                                                   (Auto.in_set_filter Iff.rfl Iff.rfl)
                                                   (imp_congr (Auto.decide_iff Iff.rfl) Iff.rfl))))))))))))))

theorem _root_.Paxos.later_proposals_keep_the_choice
    : Claim.later_proposals_keep_the_choice :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back
        (later_proposals_keep_the_choice_follows s
           inductive'.proposals_are_in_range inductive'.other_values_are_ruled_out)
        (Auto.decide_iff
           (Auto.all_set_filter
              (Auto.all_set_map
                 (forall_congr'
                    (fun m =>
                       imp_congr
                         (Auto.in_set_filter Iff.rfl Iff.rfl)
                         (imp_congr
                            (Auto.decide_iff Iff.rfl)
                            (Auto.all_set_map
                               (forall_congr'
                                  (fun m_2 => imp_congr (Auto.in_set_filter Iff.rfl Iff.rfl) Iff.rfl)))))))))

theorem _root_.Paxos.proposals_are_in_range : Claim.proposals_are_in_range :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back
        inductive'.proposals_are_in_range
        (Auto.decide_iff
           (Auto.all_set_map
              (forall_congr'
                 (fun m => imp_congr (Auto.in_set_filter Iff.rfl Iff.rfl) Iff.rfl))))

theorem _root_.Paxos.one_proposal_per_ballot
    : Claim.one_proposal_per_ballot :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back
        inductive'.one_proposal_per_ballot
        (Auto.decide_iff
           (Auto.all_set_map
              (forall_congr'
                 (fun m =>
                    imp_congr
                      (Auto.in_set_filter Iff.rfl Iff.rfl)
                      (Auto.all_set_map
                         (forall_congr'
                            (fun m_2 => imp_congr (Auto.in_set_filter Iff.rfl Iff.rfl) Iff.rfl)))))))

theorem _root_.Paxos.accepted_was_proposed : Claim.accepted_was_proposed :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back inductive'.accepted_was_proposed (Auto.decide_iff Iff.rfl)

theorem _root_.Paxos.last_was_accepted : Claim.last_was_accepted :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      fun a_2 =>
        Auto.back (inductive'.last_was_accepted a_2) (Auto.decide_iff Iff.rfl)

theorem _root_.Paxos.last_is_the_latest : Claim.last_is_the_latest :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back
        inductive'.last_is_the_latest
        (Auto.decide_iff
           (forall_congr'
              (fun m => imp_congr Iff.rfl (imp_congr Iff.rfl (Auto.decide_iff Iff.rfl)))))

theorem _root_.Paxos.promises_are_remembered
    : Claim.promises_are_remembered :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back inductive'.promises_are_remembered (Auto.decide_iff Iff.rfl)

theorem _root_.Paxos.reported_was_accepted : Claim.reported_was_accepted :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back inductive'.reported_was_accepted (Auto.decide_iff Iff.rfl)

theorem _root_.Paxos.reported_is_the_latest : Claim.reported_is_the_latest :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      Auto.back
        inductive'.reported_is_the_latest
        (Auto.decide_iff
           (forall_congr'
              (fun m =>
                 imp_congr
                   Iff.rfl
                   (imp_congr
                      Iff.rfl
                      (forall_congr'
                         (fun vote => imp_congr Iff.rfl (imp_congr Iff.rfl (Auto.decide_iff Iff.rfl))))))))

theorem _root_.Paxos.other_values_are_ruled_out
    : Claim.other_values_are_ruled_out :=
  fun p =>
    fun s h =>
      have inductive' := always' p s h
      fun ballot value quorum h =>
        Auto.back
          (inductive'.other_values_are_ruled_out
             ballot value quorum (Auto.forth h.1 (Auto.in_of Auto.in_range)))
          (Auto.decide_iff
             (or_congr
                (not_congr (Auto.decide_iff Iff.rfl))
                (Auto.all_set_map
                   (forall_congr'
                      (fun m => imp_congr (Auto.in_set_filter Iff.rfl Iff.rfl) Iff.rfl)))))

end Paxos.Found
