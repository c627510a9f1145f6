import Std.Data.HashMap

/-! What an adapter imports, to show a hand-written model to `xval compare`. -/

namespace XvalAdapter

/-! ## Values -/

/-- A value of the spec, as JSON text. -/
structure Data where
  text : String

class ToData (α : Type) where
  data : α → Data

export ToData (data)

private def quote (text : String) : String :=
  let escape (c : Char) : String :=
    if c = '"' ∨ c = '\\' then s!"\\{c}"
    else if c.toNat < 32 then s!"\\u00{c.toNat / 16}{(c.toNat % 16).digitChar}"
    else c.toString
  -- Lean's own `quote` is compiled and far faster, but its escapes are not JSON's.
  let plain := text.quote
  if plain.length = text.length + 2 then plain
  else "\"" ++ String.join (text.toList.map escape) ++ "\""

instance : ToData Data := ⟨id⟩
instance : ToData Nat := ⟨fun n => ⟨toString n⟩⟩
instance : ToData Int := ⟨fun n => ⟨toString n⟩⟩
instance : ToData Bool := ⟨fun b => ⟨toString b⟩⟩
instance : ToData String := ⟨fun text => ⟨quote text⟩⟩
instance : ToData (Fin n) := ⟨fun i => data i.val⟩
instance [ToData α] : ToData (Option α) := ⟨fun x => x.elim ⟨"null"⟩ data⟩
instance [ToData α] : ToData (List α) :=
  ⟨fun items => ⟨"[" ++ ",".intercalate (items.map fun x => (data x).text) ++ "]"⟩⟩
instance [ToData α] : ToData (Array α) := ⟨fun items => data items.toList⟩
instance [ToData α] : ToData (Fin n → α) := ⟨fun table => data ((List.finRange n).map table)⟩
instance [ToData α] [ToData β] : ToData (α × β) := ⟨fun (a, b) => data [data a, data b]⟩

/-- A set. Equal sets get one text, by which the search finds a state that it has met. -/
def unordered [ToData α] (items : List α) : Data :=
  data ((items.map data).mergeSort fun a b => a.text ≤ b.text)

/-- A state, by the spec's variables, or a dataclass, by its fields. -/
def record (fields : List (String × Data)) : Data :=
  ⟨"{" ++ ",".intercalate (fields.map fun (name, value) => quote name ++ ":" ++ value.text) ++ "}"⟩

/-- The name of a step: an action of the spec, with its arguments in order. -/
def call (action : String) (arguments : List Data := []) : Data := data (action, arguments)

/-- With this, a state that has a function for each per-node variable can derive `DecidableEq`. -/
scoped instance (priority := low) [DecidableEq α] : DecidableEq (Fin n → α) := fun f g =>
  decidable_of_iff (∀ i, f i = g i) funext_iff.symm

/-! ## Models -/

structure Model where
  State : Type
  same : DecidableEq State
  initial : List State
  steps : State → List (Option Data × State)
  encode : State → Data

/-- A model whose steps are compared by their results alone. -/
def Model.ofSuccessors {State : Type} [same : DecidableEq State] (initial : List State)
    (successors : State → List State) (encode : State → Data) : Model :=
  { State, same, initial, encode, steps := fun s => (successors s).map (none, ·) }

/-- A model whose steps are named with `call`, and compared by name too. -/
def Model.ofSteps {State : Type} [same : DecidableEq State] (initial : List State)
    (steps : State → List (Data × State)) (encode : State → Data) : Model :=
  { State, same, initial, encode, steps := fun s => (steps s).map fun (name, t) => (some name, t) }

/-! ## The search -/

/-- States with one encoding are kept apart, since what the encoding leaves out may matter. -/
private structure Found (model : Model) where
  states : Array model.State := #[]
  encodings : Array Data := #[]
  numbers : Std.HashMap String (List Nat) := {}

private def number (model : Model) (state : model.State) : StateM (Found model) Nat :=
  modifyGet fun found =>
    let _ := model.same
    let encoding := model.encode state
    let alike := found.numbers.getD encoding.text []
    match alike.find? fun k => found.states[k]? = some state with
    | some k => (k, found)
    | none =>
      let k := found.states.size
      (k, { states := found.states.push state, encodings := found.encodings.push encoding,
            numbers := found.numbers.insert encoding.text (k :: alike) })

/-- The graph in breadth-first order. The search stops once it has met more than `most` states. -/
def Model.graph (model : Model) (most : Nat) : Data :=
  let search : StateM (Found model) Data := do
    let initial ← model.initial.mapM (number model)
    let mut rows : Array Data := #[]
    for k in [0:most] do
      let some state := (← get).states[k]? | break
      if k > 0 && (← get).states.size > most then break
      let row ← (model.steps state).mapM fun (name, next) => return (name, ← number model next)
      rows := rows.push (data row)
    return record [("initial", data initial), ("steps", data rows),
      ("states", data (← get).encodings)]
  search.run' {}

/-- Writes one line for each model, to the file that the one argument names. -/
def writeGraphs (graphs : List Data) (arguments : List String) : IO Unit :=
  IO.FS.writeFile arguments.head! ("\n".intercalate (graphs.map (·.text)))

end XvalAdapter
