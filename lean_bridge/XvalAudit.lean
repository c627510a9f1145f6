import Lean.CoreM
import Lean.Replay

/-!
# The audit

Reads compiled modules as data, so none of their macros, extensions or initializers run.
It reports facts; the caller decides what they amount to.
-/

open Lean System

namespace XvalAudit

/-! ## Loading -/

def isIn (folder : FilePath) (name : Name) : IO Bool :=
  return (← findOLean name) == modToFilePath folder name "olean"

/--
Modules that have been read. Lean maps a file into memory once and copies it each further time,
which Mathlib is too big for, so every import here continues from an earlier one.
-/
structure Imported where
  state : ImportState
  env : Environment

def importAfter (earlier : ImportState) (names : Array Name) : IO Imported :=
  withImporting do
    let imports : Array Import := names.map ({ module := · })
    let (_, state) ← (importModulesCore imports).run earlier
    return { state, env := ← finalizeImport state imports {} 0 (leakEnv := false) (loadExts := false) }

/-- What `roots` import from the toolchain and from other packages. -/
def foreignImports (library : FilePath) (roots : Array Name) : IO (Array Name) := do
  let mut pending := roots.toList
  let mut seen : NameSet := {}
  let mut foreign := #[]
  repeat
    let name :: rest := pending | break
    pending := rest
    if seen.contains name then continue
    seen := seen.insert name
    if ← isIn library name then
      let (data, _) ← readModuleData (← findOLean name)
      pending := data.imports.toList.map (·.module) ++ pending
    else
      foreign := foreign.push name
  return foreign

/-- Modules of the package that could be imported together. -/
structure Group where
  /-- The toolchain and other packages. -/
  base : Environment
  /-- `base` and the modules. -/
  env : Environment
  /-- Each module's declarations, in dependency order. -/
  modules : Array (Name × Array ConstantInfo) := #[]
  /-- Several modules may prove a theorem of one name, and `env` keeps only one of the proofs. -/
  declared : NameMap (List (Name × ConstantInfo)) := {}

def Group.declarations (group : Group) (name : Name) : List (Name × ConstantInfo) :=
  (group.declared.find? name).getD []

def Group.load (library : FilePath) (base : Imported) (roots : Array Name) : IO Group := do
  let { env, .. } ← importAfter base.state roots
  let mut group : Group := { base := base.env, env }
  let start := base.env.header.modules.size
  for name in env.header.moduleNames.extract start, data in env.header.moduleData.extract start do
    unless (← isIn library name) && data.constNames == data.constants.map (·.name) do
      throw <| .userError s!"the compiled file of {name} is damaged"
    group := { group with modules := group.modules.push (name, data.constants) }
    for info in data.constants do
      let all := (name, info) :: group.declarations info.name
      group := { group with declared := group.declared.insert info.name all }
  return group

/-- Loads `roots` in few groups: modules that declare the same name cannot share one. -/
partial def loadGroups (library : FilePath) (base : Imported) (roots : Array Name) :
    IO (Array Group) := do
  try
    return #[← Group.load library base roots]
  catch _ =>
    if roots.size ≤ 1 then
      let ownBase ← importAfter default (← foreignImports library roots)
      return #[← Group.load library ownBase roots]
    let half := roots.size / 2
    return (← loadGroups library base (roots.extract 0 half))
      ++ (← loadGroups library base (roots.extract half))

/-! ## Axioms -/

/-- The constants that a declaration mentions or brings with it. -/
def mentions (info : ConstantInfo) : Array Name :=
  info.type.getUsedConstants ++ match info with
    | .defnInfo { value, .. } | .thmInfo { value, .. } | .opaqueInfo { value, .. } =>
      value.getUsedConstants
    | .inductInfo { ctors, all, .. } => (ctors ++ all).toArray
    | .ctorInfo { induct, .. } => #[induct]
    | .recInfo { all, rules, .. } => all.toArray ++ rules.toArray.flatMap (·.rhs.getUsedConstants)
    | .axiomInfo _ | .quotInfo _ => #[]

/-- Of the modules `onDemand`, keeps only what is `wanted` or what another module rests on. -/
def Group.narrow (group : Group) (onDemand wanted : Array Name) : Group := Id.run do
  if onDemand.isEmpty then return group
  let mut pending := group.declared.keys.filter fun name =>
    wanted.contains name || (group.declarations name).any (!onDemand.contains ·.1)
  let mut declared : NameMap (List (Name × ConstantInfo)) := {}
  repeat
    let name :: rest := pending | break
    pending := rest
    unless declared.contains name do
      declared := declared.insert name (group.declarations name)
      for (_, info) in group.declarations name do
        pending := ((mentions info).filter group.declared.contains).toListAppend pending
  let modules := group.modules.map fun (name, all) => (name, all.filter (declared.contains ·.name))
  return { group with declared, modules }

/--
Everything that the package rests on, with the arrows reversed. An `unsafe` declaration is in it
only if a safe one uses it, which the kernel forbids.
-/
structure Graph where
  users : NameMap (List Name) := {}
  /-- What is taken on trust, each with the label to report it under. -/
  assumptions : Array (Name × String) := #[]

def Group.graph (group : Group) (core : Environment) (toolchain : FilePath) : IO Graph := do
  let mut pending := group.declared.keys.filter fun name =>
    (group.declarations name).any (!·.2.isUnsafe)
  let mut users : NameMap (List Name) := pending.foldl (·.insert · []) {}
  let mut assumptions := #[]
  repeat
    let name :: rest := pending | break
    pending := rest
    let versions := (group.base.find? name).toList ++ (group.declarations name).map Prod.snd
    if versions.isEmpty then
      assumptions := assumptions.push (name, s!"{name} (declared nowhere)")
    for info in versions do
      if info matches .axiomInfo _ then
        assumptions := assumptions.push (name, ← label name)
      for used in mentions info do
        let known := users.find? used
        if known.isNone then pending := used :: pending
        users := users.insert used (name :: known.getD [])
  return { users, assumptions }
where
  /-- A `prelude` file can declare its own `propext`, which must not pass for Lean's. -/
  label (name : Name) : IO String := do
    let home := group.env.header.moduleNames[(group.env.getModuleIdxFor? name).get!.toNat]!
    let isLeans ← isIn toolchain home
    return if !isLeans && core.contains name then s!"{name} (redeclared in {home})" else s!"{name}"

def Graph.dependents (graph : Graph) (source : Name) : NameSet := Id.run do
  let mut reached := NameSet.empty.insert source
  let mut pending := [source]
  repeat
    let name :: rest := pending | break
    pending := rest
    for user in (graph.users.find? name).getD [] do
      unless reached.contains user do
        reached := reached.insert user
        pending := user :: pending
  return reached

/-! ## Kernel replay -/

/-- Sends the package's declarations through the kernel again; returns what it refuses. -/
def Group.replay (group : Group) : IO (Array (Name × String)) := do
  let mut env := group.base
  let mut refused := #[]
  for (name, constants) in group.modules do
    let byName := constants.foldl (fun map info => map.insert info.name info) {}
    match ← (env.replay byName).toBaseIO with
    | .ok extended => env := extended
    | .error error => refused := refused.push (name, toString error)
  return refused

/-! ## Statements -/

/-- Why `proof` does not prove `statement`, which `home` must define; `none` if it does. -/
def Group.mismatch (group : Group) (proof : ConstantInfo) (statement home : Name) : Option String :=
  match group.declarations statement with
  | [] => s!"does not import {statement} from {home}"
  | [(source, .defnInfo definition)] =>
    let levels := proof.levelParams.map Level.param
    if source != home then
      s!"sees a {statement} that is defined in {source}, not in {home}"
    else if definition.levelParams.length == levels.length
        && Kernel.isDefEqGuarded group.env {} proof.type (.const statement levels) then
      none
    else
      s!"does not have the type {statement}"
  | _ => s!"is pinned to {statement}, which is not a definition"

/-- Declares the constants in `term` by their types, which is all that printing it needs. -/
partial def addSignatures (source : Environment) (term : Expr) : CoreM Unit := do
  for name in term.getUsedConstants do
    unless isPrivateName name || (← getEnv).contains name do
      if let some info := source.find? name then
        addDecl (.axiomDecl { info.toConstantVal with isUnsafe := false })
        addSignatures source info.type

/-- `core` with those signatures. It has only Lean's notation, so a statement cannot dress up. -/
def printingEnvironment (core source : Environment) (term : Expr) : IO Environment := do
  let options := Options.empty.setBool `debug.skipKernelTC true
  let context : Core.Context := { fileName := "", fileMap := default, options, maxHeartbeats := 0 }
  return (← (addSignatures source term).toIO context { env := core }).2.env

def print (env : Environment) (lctx : LocalContext) (term : Expr) : IO String := do
  let opts := Options.empty.setBool `pp.deepTerms true
  return (← ppExprWithInfos { env, lctx, opts } term).fmt.pretty 100

/-- The assumptions among the leading binders of `type`. -/
partial def hypotheses (printing env : Environment) (type : Expr) (lctx : LocalContext := {}) :
    IO (List String) := do
  let .forallE name domain body kind := type.consumeMData | return []
  let id : FVarId := ⟨.num `binder lctx.size⟩
  let later ← hypotheses printing env (body.instantiate1 (.fvar id))
    (lctx.mkLocalDecl id name domain kind)
  let sort := Kernel.check env lctx domain >>= Kernel.whnf env lctx
  if sort.toOption.any (!·.isProp) then return later
  return (← print printing lctx domain) :: later

/-! ## The request and the answer -/

structure Wanted where
  name : Name
  /-- The definition that must be its type, and the module that must hold that. -/
  pin : Option (Name × Name)

def Wanted.parse (json : Json) : Except String Wanted := do
  let name (key : String) := (json.getObjValAs? String key).map String.toName
  let pin ← if (json.getObjValD "statement").isNull then pure none
    else pure (some (← name "statement", ← name "statement_module"))
  return { name := ← name "name", pin }

def record (kind : String) (fields : List (String × Json)) : Json :=
  Json.mkObj (("kind", kind) :: fields)

/-- A field of a structure of facts is a theorem to Lean, but only hands back its hypothesis. -/
def isField : Expr → Bool
  | .lam _ _ body _ | .mdata _ body => isField body
  | .proj _ _ (.bvar _) => true
  | _ => false

def Group.describe (group : Group) (core : Environment) (wanted : Wanted) (info : ConstantInfo) :
    IO (List (String × Json)) := do
  -- A statement's name says nothing: show what it stands for.
  let mut type := info.type
  if let .const name levels := type.consumeMData then
    if let some (.defnInfo definition) := group.env.find? name then
      type := definition.value.instantiateLevelParams definition.levelParams levels
  let printing ← printingEnvironment core group.env type
  let mismatch := wanted.pin.bind fun (statement, home) => group.mismatch info statement home
  return [
    ("is_theorem", toJson (info matches .thmInfo _)),
    ("is_field", toJson (info matches .thmInfo _ && (info.value? true).any isField)),
    ("mismatch", toJson mismatch),
    ("statement", toJson (← print printing {} type)),
    ("hypotheses", toJson (← hypotheses printing group.env type))]

def Group.audit (group : Group) (core : Environment) (graph : Graph)
    (refusals : Array (Name × String)) (allowed : Array String) (theorems : Array Wanted) :
    IO (Array Json) := do
  let reach := graph.assumptions.map fun (name, label) => (label, graph.dependents name)
  let axiomsOf (among : Array (String × NameSet)) (name : Name) :=
    among.filterMap fun (label, dependents) => if dependents.contains name then some label else none
  let forbidden := reach.filter (!allowed.contains ·.1)
  let mut records := reach.map fun (label, _) => record "axiom" [("name", label)]
  for (name, constants) in group.modules do
    records := records.push <|
      record "module" [("module", toJson name), ("declarations", toJson constants.size)]
    for info in constants do
      let axioms := axiomsOf forbidden info.name
      unless axioms.isEmpty do
        records := records.push <| record "violation"
          [("module", toJson name), ("declaration", toJson info.name), ("axioms", toJson axioms)]
  for wanted in theorems, index in [0:theorems.size] do
    for (home, info) in group.declarations wanted.name do
      records := records.push <| record "theorem" <|
        ("index", toJson index) :: ("module", toJson home) ::
        ("axioms", toJson (axiomsOf reach info.name)) :: (← group.describe core wanted info)
  for (name, message) in refusals do
    records := records.push <| record "refusal" [("module", toJson name), ("message", message)]
  return records

end XvalAudit

open XvalAudit in
/-- Takes the path of a JSON request, and the path to write the answer to. -/
unsafe def main (arguments : List String) : IO Unit := do
  let [requestFile, answerFile] := arguments | throw <| .userError "usage: REQUEST ANSWER"
  let request ← IO.ofExcept (Json.parse (← IO.FS.readFile requestFile))
  let field (α) [FromJson α] (key : String) : IO α := IO.ofExcept (request.getObjValAs? α key)
  let theorems ← IO.ofExcept ((← field (Array Json) "theorems").mapM Wanted.parse)
  let toolchain ← getLibDir (← getBuildDir)
  -- The only modules whose code will run are read before the package is on the search path.
  let core ← importAfter default #[`Init]
  searchPathRef.set ((← field (List FilePath) "search_path") ++ [toolchain])
  let roots := (← field (Array String) "modules").map String.toName
  let library ← field FilePath "library"
  let earlier := if ← isIn toolchain `Init then core.state else default
  let base ← importAfter earlier (← foreignImports library roots)
  let onDemand := (← field (Array String) "on_demand").map String.toName
  let groups := (← loadGroups library base roots).map (·.narrow onDemand (theorems.map (·.name)))
  let replay ← field Bool "replay"
  -- These three take about as long as one another.
  let graphs ← IO.asTask (groups.mapM (·.graph core.env toolchain)) .dedicated
  let refusals ← IO.asTask (groups.mapM (if replay then ·.replay else pure #[])) .dedicated
  enableInitializersExecution
  let withNotation ← withImporting <|
    finalizeImport core.state #[{ module := `Init }] {} 0 (leakEnv := false) (loadExts := true)
  let mut records := #[]
  for group in groups, graph in ← IO.ofExcept graphs.get, refused in ← IO.ofExcept refusals.get do
    records := records ++ (← group.audit withNotation graph refused (← field _ "allowed") theorems)
  IO.FS.writeFile answerFile (Json.arr records).compress
