import Lean
import Hullproof
import Main
/-! Prints the axioms of the main theorems. Fails if any declaration of this project uses an axiom
beyond Lean's standard three, as an unfinished proof does, or is compiled from other code than the
theorems are about. -/
open Lean Elab Command

def standard : List Name := [``propext, ``Classical.choice, ``Quot.sound]
def ownDeclarations (env : Environment) : Array (Name × ConstantInfo) :=
  (env.header.moduleNames.zip env.header.moduleData).flatMap fun (module, data) =>
    if [`Hullproof, `Main].contains module.getRoot then data.constNames.zip data.constants else #[]

/-- A definition's text without its proofs, and with each call of a twin sent to the twin's
original. -/
def program (text : Expr) : MetaM Expr := Meta.transform text fun e => do
  if ← Meta.isProof e then return .done (mkConst ``lcProof)
  if let .const called levels := e then
    return .done (.const ((Compiler.isUnsafeRecName? called).getD called) levels)
  return .continue e.consumeMData

/-- Lean compiles a recursive definition through a twin with the same text. The compiler takes any
declaration of such a name, so one that Lean did not make runs other code. -/
def isTrueTwin (name : Name) (twin : ConstantInfo) : MetaM Bool := do
  let env ← getEnv
  let some text := (WF.eqnInfoExt.find? env name).map (·.value) <|>
      (Structural.eqnInfoExt.find? env name).map (·.value)
    | return false
  return (← twin.value?.mapM program) == some (← program text)

run_cmd do
  let env ← getEnv
  let ours := ownDeclarations env
  for (name, info) in ours do
    if let some defined := Compiler.isUnsafeRecName? name then
      unless ← liftTermElabM (isTrueTwin defined info) do
        throwError "{defined} is not compiled from its definition"
      continue
    if info.isUnsafe || info.isPartial || info matches .opaqueInfo _ || isExtern env name ||
        (Compiler.getImplementedBy? env name).isSome || (getExportNameFor? env name).isSome ||
        hasInitAttr env name then
      throwError "{name} is not compiled from its definition"
    for used in ← collectAxioms name do
      unless standard.contains used do throwError "{name} rests on the axiom {used}"
  for name in (ours.map (·.1)).qsort Name.lt do
    if [``Hullproof.check_sound, ``Hullproof.checkProperty_sound].contains name ||
        name.getPrefix == `Hullproof.Paper &&
        ["separability", "definition_", "theorem_", "proposition_", "lemma_", "equation_"].any
          (name.getString!.startsWith ·) then
      IO.println s!"{name}: {(← collectAxioms name).qsort Name.lt |>.toList}"
  IO.println s!"All {ours.size} declarations rest on no other axiom, and none is unsafe, partial \
    or replaced."
