import Xval.Data

/-!
# A canonical encoding of values

Equal values have equal text. The text is JSON made of integers and arrays; the value's type says
how to read it.
-/

namespace Xval

class Encode (α : Type) where
  encode : α → String

export Encode (encode)

def encodeParts (parts : List String) : String := "[" ++ ",".intercalate parts ++ "]"

instance : Encode Int := ⟨Int.repr⟩
instance : Encode Nat := ⟨Nat.repr⟩
instance : Encode (Fin n) := ⟨fun i => i.val.repr⟩
instance : Encode Bool := ⟨fun b => if b then "1" else "0"⟩
instance [Encode α] : Encode (List α) := ⟨fun xs => encodeParts (xs.map encode)⟩
instance : Encode String := ⟨fun text => encode (text.toList.map Char.toNat)⟩
instance [Encode α] : Encode (Option α) := ⟨fun x => encode x.toList⟩
instance [Encode α] [Encode β] : Encode (α × β) := ⟨fun (a, b) => encodeParts [encode a, encode b]⟩
instance [Encode α] : Encode (FinSet α) := ⟨fun s => encode s.toList⟩
instance [Encode α] : Encode (Table n α) := ⟨fun table => encode table.toList⟩
instance [Encode κ] [Encode α] : Encode (Dict κ α) := ⟨fun dict => encode dict.entries⟩

end Xval
