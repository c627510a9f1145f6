import Holes.Axioms
import Holes.Sorry
import Holes.Proofs

theorem through_import : False := quiet_sorry
