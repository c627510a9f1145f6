-- Found by xval prove. Do not edit.
import Paxos.Generated.Claims
import Xval.Auto.Members

set_option autoImplicit false
set_option linter.all false
set_option linter.unusedVariables false
set_option linter.constructorNameAsVariable false
set_option synthInstance.maxSize 4096
set_option maxRecDepth 4096

namespace Paxos.Found
open Xval

def Lemma.accepted_was_proposed {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent →
    m.isAccepted = true →
    @Message.Accept p.acceptors p.values m.proposal ∈ s.sent

noncomputable def Part.filter_6 (p : Params) (s : State p) (p_2 : Proposal p.values) : FinSet (Fin p.acceptors) :=
  (FinSet.of (List.finRange p.acceptors)).filter
    (fun a_2 => (Message.Accepted a_2 p_2 : Message p.acceptors p.values) ∈ s.sent)

/-- At most one value is chosen. -/
def Lemma.agreement {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent ∧ m.isAccept = true →
    (p.acceptors : Int) < (2 : Int) * (Part.filter_6 p s m.proposal).size →
    ∀ (m_2 : Message p.acceptors p.values),
      m_2 ∈ s.sent ∧ m_2.isAccept = true →
      (p.acceptors : Int) < (2 : Int) * (Part.filter_6 p s m_2.proposal).size →
      m.proposal.value = m_2.proposal.value

def Lemma.last_is_the_latest {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent →
    m.isAccepted = true →
    ¬(s.last.get m.sender = (none : Option (Proposal p.values))) ∧
    m.proposal.ballot ≤ (s.last.get m.sender).get!.ballot

def Lemma.last_was_accepted {p : Params} (s : State p) : Prop :=
  ∀ (a_2 : Fin p.acceptors),
    s.last.get a_2 = (none : Option (Proposal p.values)) ∨
    @Message.Accepted p.acceptors p.values a_2 (s.last.get a_2).get! ∈ s.sent ∧
    (s.last.get a_2).get!.ballot ≤ s.promised.get a_2

/-- Once a value is chosen, every higher ballot proposes it. -/
def Lemma.later_proposals_keep_the_choice {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent ∧ m.isAccept = true →
    (p.acceptors : Int) < (2 : Int) * (Part.filter_6 p s m.proposal).size →
    ∀ (m_2 : Message p.acceptors p.values),
      m_2 ∈ s.sent ∧ m_2.isAccept = true →
      m.proposal.ballot < m_2.proposal.ballot →
      m_2.proposal.value = m.proposal.value

def Lemma.one_proposal_per_ballot {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent ∧ m.isAccept = true →
    ∀ (m_2 : Message p.acceptors p.values),
      m_2 ∈ s.sent ∧ m_2.isAccept = true →
      m.proposal.ballot = m_2.proposal.ballot →
      m.proposal.value = m_2.proposal.value

/-- Below a proposal of another value, each majority has a member who will never accept. -/
def Lemma.other_values_are_ruled_out {p : Params} (s : State p) : Prop :=
  ∀ (ballot : Int) (value : Fin p.values) (quorum : FinSet (Fin p.acceptors)),
    (0 : Int) ≤ ballot ∧ ballot < p.ballots →
    ¬((p.acceptors : Int) < (2 : Int) * quorum.size) ∨
    (∀ (m : Message p.acceptors p.values),
       m ∈ s.sent ∧ m.isAccept = true →
       ballot < m.proposal.ballot ∧ ¬(m.proposal.value = value) →
       ∃ (a_2 : Fin p.acceptors),
         a_2 ∈ quorum ∧
         ballot < s.promised.get a_2 ∧
         ¬(@Message.Accepted p.acceptors p.values a_2 (@Proposal.mk p.values ballot value) ∈ s.sent))

def Lemma.promises_are_remembered {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent → m.isPromise = true → m.ballot ≤ s.promised.get m.sender

def Lemma.proposals_are_in_range {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent ∧ m.isAccept = true →
    (0 : Int) ≤ m.proposal.ballot ∧ m.proposal.ballot < p.ballots

def Lemma.reported_is_the_latest {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent →
    m.isPromise = true →
    ∀ (vote : Message p.acceptors p.values),
      vote ∈ s.sent →
      vote.isAccepted = true ∧
      vote.sender = m.sender ∧ vote.proposal.ballot < m.ballot →
      ¬(m.last = (none : Option (Proposal p.values))) ∧
      vote.proposal.ballot ≤ m.last.get!.ballot

def Lemma.reported_was_accepted {p : Params} (s : State p) : Prop :=
  ∀ (m : Message p.acceptors p.values),
    m ∈ s.sent →
    m.isPromise = true ∧ ¬(m.last = (none : Option (Proposal p.values))) →
    @Message.Accepted p.acceptors p.values m.sender m.last.get! ∈ s.sent

noncomputable def Part.tabulate_1 (p : Params) : Table p.acceptors Int :=
  Table.of (n := p.acceptors) (fun k => (-1 : Int))

noncomputable def Part.tabulate_2 (p : Params) : Table p.acceptors (Option (Proposal p.values)) :=
  Table.of (n := p.acceptors) (fun k => (none : Option (Proposal p.values)))

def Step.start {p : Params} (s' : State p) : Prop :=
  s'.promised = Part.tabulate_1 p ∧
  s'.last = Part.tabulate_2 p ∧
  s'.sent = (∅ : FinSet (Message p.acceptors p.values))

/-- Phase 1a. -/
def Step.prepare {p : Params} (s s' : State p) (ballot₀ : Int) : Prop :=
  s' = { s with sent := s'.sent } ∧
  ((0 : Int) ≤ ballot₀ ∧ ballot₀ < p.ballots) ∧
  s'.promised = s.promised ∧
  s'.last = s.last ∧
  s'.sent = s.sent.add (@Message.Prepare p.acceptors p.values ballot₀)

/-- Phase 1b. -/
def Step.promise {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors) : Prop :=
  s' = { s with promised := s'.promised, sent := s'.sent } ∧
  (m₀ ∈ s.sent ∧ m₀.isPrepare = true) ∧
  s.promised.get a_2₀ < m₀.ballot ∧
  s'.promised = s.promised.set a_2₀ m₀.ballot ∧
  s'.last = s.last ∧
  s'.sent = s.sent.add (@Message.Promise p.acceptors p.values a_2₀ m₀.ballot (s.last.get a_2₀))

noncomputable def Part.map_2 (p : Params) (promises : FinSet (Message p.acceptors p.values)) : FinSet (Fin p.acceptors) :=
  promises.map (fun m => m.sender)

noncomputable def Part.filter_3 (p : Params) (s : State p) (ballot : Int) (quorum : FinSet (Fin p.acceptors)) : FinSet (Message p.acceptors p.values) :=
  s.sent.filter (fun m => m.isPromise ∧ m.ballot = ballot ∧ m.sender ∈ quorum)

noncomputable def Part.sort_1 (p : Params) (earlier : FinSet (Proposal p.values)) : List (Proposal p.values) :=
  Py.sorted earlier.toList (fun x => [-x.ballot, -(x.value.val : Int)])

noncomputable def Part.map_3 (p : Params) (promises : FinSet (Message p.acceptors p.values)) : FinSet (Proposal p.values) :=
  (promises.filter (fun m => m.last ≠ none)).map (fun m => m.last.get!)

/-- Phase 2a: the latest value that the quorum has accepted, or any if it has none. -/
def Step.propose {p : Params} (s s' : State p) (ballot₀ : Int) (value₀ : Fin p.values) (quorum₀ : FinSet (Fin p.acceptors)) : Prop :=
  s' = { s with sent := s'.sent } ∧
  (((0 : Int) ≤ ballot₀ ∧ ballot₀ < p.ballots) ∧
   quorum₀ ∈ (FinSet.of (List.finRange p.acceptors)).powerset) ∧
  ((p.acceptors : Int) < (2 : Int) * quorum₀.size ∧
   (∀ (m : Message p.acceptors p.values),
      m ∈ s.sent ∧ m.isAccept = true → ¬(m.proposal.ballot = ballot₀))) ∧
  Auto.Same (Part.map_2 p (Part.filter_3 p s ballot₀ quorum₀)) quorum₀ ∧
  ((∀ (m_2 : Message p.acceptors p.values),
      (m_2 ∈ s.sent ∧
       m_2.isPromise = true ∧ m_2.ballot = ballot₀ ∧ m_2.sender ∈ quorum₀) ∧
      ¬(m_2.last = (none : Option (Proposal p.values))) →
      False) ∨
   value₀ = (Py.get (Part.sort_1 p (Part.map_3 p (Part.filter_3 p s ballot₀ quorum₀))) (0 : Int)).value) ∧
  s'.promised = s.promised ∧
  s'.last = s.last ∧
  s'.sent = s.sent.add (@Message.Accept p.acceptors p.values (@Proposal.mk p.values ballot₀ value₀))

/-- Phase 2b. -/
def Step.accept {p : Params} (s s' : State p) (m₀ : Message p.acceptors p.values) (a_2₀ : Fin p.acceptors) : Prop :=
  s' = { promised := s'.promised, last := s'.last, sent := s'.sent } ∧
  (m₀ ∈ s.sent ∧ m₀.isAccept = true) ∧
  s.promised.get a_2₀ ≤ m₀.proposal.ballot ∧
  s'.promised = s.promised.set a_2₀ m₀.proposal.ballot ∧
  s'.last = s.last.set a_2₀ (some m₀.proposal) ∧
  s'.sent = s.sent.add (@Message.Accepted p.acceptors p.values a_2₀ m₀.proposal)

/-- What a proof by hand may assume. -/
structure Lemmas' {p : Params} (s : State p) : Prop where
  accepted_was_proposed : Lemma.accepted_was_proposed s
  agreement : Lemma.agreement s
  last_is_the_latest : Lemma.last_is_the_latest s
  last_was_accepted : Lemma.last_was_accepted s
  later_proposals_keep_the_choice : Lemma.later_proposals_keep_the_choice s
  one_proposal_per_ballot : Lemma.one_proposal_per_ballot s
  other_values_are_ruled_out : Lemma.other_values_are_ruled_out s
  promises_are_remembered : Lemma.promises_are_remembered s
  proposals_are_in_range : Lemma.proposals_are_in_range s
  reported_is_the_latest : Lemma.reported_is_the_latest s
  reported_was_accepted : Lemma.reported_was_accepted s

end Paxos.Found
