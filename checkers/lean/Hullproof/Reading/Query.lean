import Hullproof.Property.Linear
import Hullproof.Reading.Variables
/-! A VNN-LIB file as a formula, and that as a property of a certificate's network. -/
namespace Hullproof.Vnnlib

/-- What a user may say of a property beyond its file. -/
structure Options where
  /-- Its outputs are the scores before the model's last Softmax, LogSoftmax or Sigmoid. -/
  scores := false
  /-- It is about real arithmetic, whatever type it declares. -/
  real := false

/-- The items in their order under an associative operation, as a shallow tree. -/
def joinAll {α} (join : α → α → α) (first : α) (rest : List α) : α :=
  let items := (first :: rest).toArray
  let rec tree (start count : Nat) : α :=
    if count ≤ 1 then items.getD start first
    else join (tree start (count / 2)) (tree (start + count / 2) (count - count / 2))
  tree 0 items.size

def readTerm (V : Variables) (e : Expression) : (depth : Nat) → Check Term
  | 0 => e.fail "it is nested too deeply"
  | depth + 1 => do
    if let .word _ text indices := e then
      match readNumber text, indices with
      | .ok (some q), none => return .number q
      | .error reason, _ => e.fail reason
      | _, _ => return ← V.term e
    match e.head, ← e.operands.mapM (readTerm V · depth) with
    | "+", a :: rest => return joinAll .add a rest
    | "*", a :: rest => return joinAll .mul a rest
    | "-", [a] => return .neg a
    | "-", a :: rest => return joinAll .add a (rest.map .neg)
    | "/", [a] => return a
    | "/", a :: b :: rest => return .div a (joinAll .mul b rest)
    | _, _ => e.fail s!"{e.shown} starts no linear term: those are +, -, * and /, each with its \
        operands"

/-- The two sides of a comparison, which must be linear. In a query about float runs, a number with
which one output is compared stands for the nearest float. -/
def readSides (e : Expression) (p : Option Precision) (a b : Term) : Check (Term × Term) := do
  let some level := Linear.difference a b
    | e.fail "this multiplies two variables, or divides by a variable or by 0"
  let some p := p | return (a, b)
  let ⟨[], [(j, w)], bias⟩ := level.tidy | return (a, b)
  let some near := (p.round bias).filter (· != bias) | return (a, b)
  return if w = 1 then (.output j, .number (-near))
    else if w = -1 then (.number near, .output j) else (a, b)

def relations : List (String × (Term → Term → Formula)) := [
  ("<=", .le), ("<", .lt), (">=", flip .le), (">", flip .lt), ("=", .eq), ("==", .eq),
  ("!=", (.not <| .eq · ·)), ("distinct", (.not <| .eq · ·))]

def readFormula (V : Variables) (p : Option Precision) (e : Expression) :
    (depth : Nat) → Check Formula
  | 0 => e.fail "it is nested too deeply"
  | depth + 1 => do
    if let .word _ "true" none := e then return .truth true
    if let .word _ "false" none := e then return .truth false
    if let some relation := relations.lookup e.head then
      let terms ← e.operands.mapM (readTerm V · depth)
      let links ← (terms.zip terms.tail).mapM fun (a, b) => relation.uncurry <$> readSides e p a b
      match links with
      | [link] => return link
      | first :: rest => unless first matches .not _ do return joinAll .and first rest
      | [] => pure ()
      e.fail s!"{e.shown} compares two terms, not {terms.length}"
    unless ["and", "or", "not", "=>"].contains e.head do
      e.fail s!"{e.shown} is no condition: those are and, or, not, =>, <=, >=, <, >, = and !="
    match e.head, ← e.operands.mapM (readFormula V p · depth) with
    | "and", first :: rest => return joinAll .and first rest
    | "or", first :: rest => return joinAll .or first rest
    | "not", [part] => return .not part
    | "=>", [part] => return part
    | "=>", first :: next :: rest =>
      return .or (.not (joinAll .and first (next :: rest).dropLast)) (rest.getLastD next)
    | _, parts => e.fail s!"{e.shown} has {parts.length} conditions"

/-- With a precision, it is about float runs. -/
structure Query where (inputs outputs : Nat) (precision : Option Precision) (formula : Formula)

def readQuery (text : ByteArray) (options : Options) : Check Query := do
  let mut (V, assertions) := (({} : Variables), (#[] : Array Expression))
  for command in ← readExpressions text do
    match (if command matches .list .. then command.head else ""), command.operands with
    | "assert", [condition] => assertions := assertions.push condition
    | "assert", _ => command.fail "assert takes one condition"
    | "declare-const", _ | "declare-fun", _ => V ← V.declareScalar command
    | "declare-network", _ => V ← V.declareNetwork command
    | head, _ => unless ["vnnlib-version", "set-logic", "set-info", "set-option", "check-sat",
        "get-model", "get-value", "exit"].contains head do
      command.fail s!"{command.shown} is no command of VNN-LIB"
  V.requireWhole
  let p ← if options.real then pure none else V.precision
  let first :: rest ← assertions.toList.mapM (readFormula V p · deepest)
    | throw "it asserts nothing"
  return ⟨V.inputs, V.outputs, p, joinAll .and first rest⟩

/-- The `notes` of a certificate name the last step that its network leaves out. A network may also
give its scores first and then the values after that step, and may put a 0 before a single score. In
both cases the query's outputs are its last ones. The Sigmoid of a single score is then the Softmax
of the two. -/
def Query.about (q : Query) (g : Graph) (notes : List String) (options : Options) :
    Check Property := do
  let (n, m) := (g.width 0, g.width (g.size - 1))
  require (1 < g.size) "the certificate holds no network"
  require (!notes.any (·.startsWith "networks")) "a query about several networks is not supported"
  require (q.inputs = n) s!"it declares {q.inputs} inputs, and the network has {n}"
  require (m = q.outputs || m = 2 * q.outputs || (m, q.outputs) = (4, 1)) <|
    s!"it declares {q.outputs} outputs, and the network has {m}" ++ if m < q.outputs then "" else
    ". Further outputs for `or`s that are not multiplied out are not supported"
  let ending := notes.findSome? ([("before Softmax", Ending.softmax),
    ("before LogSoftmax", .logSoftmax),
    ("before Sigmoid", if (m, q.outputs) = (2, 1) then .softmax else .sigmoid)].lookup ·)
  return ⟨q.formula, if options.scores then none else ending, m - q.outputs⟩

/-- A query that declares floats is settled only by what is true of their runs. Those in float32
include those in float64. -/
def Query.requireRuns (q : Query) (verdict : Verdict) : Check Unit := do
  let some declared := q.precision | return
  require (match verdict with
    | .holds p => p.any (·.digits ≤ declared.digits)
    | .violated _ p => p.any (·.digits = declared.digits))
    "it is about float runs of a type that the certificate is not about; --precision real asks \
      about real arithmetic"

end Hullproof.Vnnlib
