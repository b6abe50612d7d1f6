import Std.Data.HashMap
import Hullproof.Meaning.Property
import Hullproof.Reading.Expressions
/-! The variables that a VNN-LIB file declares: X_0 and Y_0 in version 1.0, tensors in 2.0. -/
namespace Hullproof.Vnnlib

/-- A scalar has no shape. `first` is the index of its first value among the inputs or outputs. -/
structure Variable where (isInput : Bool) (first : Nat) (shape : List Nat := [])
structure Variables where
  byName : Std.HashMap String Variable := {}
  (inputs outputs : Nat := 0)
  /-- The element types of the tensors, the last first. Scalars have none. -/
  types : List (Bool × String) := []

private def wholeNumber (text : String.Slice) : Option Nat :=
  if text.utf8ByteSize ≤ 18 && text.all Char.isDigit then text.toNat? else none
private def readIndices (e : Expression) : Check (List Nat) := do
  let .word _ _ (some text) := e | return []
  if text.trimAscii.isEmpty then return []
  let some indices := (text.splitOn ",").mapM (wholeNumber ·.trimAscii)
    | e.fail s!"{e.shown} needs whole numbers between its brackets"
  return indices

namespace Variables
private def add (V : Variables) (name : Expression) (own : Variable) : Check Variables := do
  if V.byName.contains name.head then name.fail s!"{name.shown} is declared twice"
  let size := own.shape.foldl (fun size length => min (size * length) (2 ^ 40)) 1
  if size = 0 then name.fail s!"{name.shown} has no values"
  let V := { V with byName := V.byName.insert name.head own }
  return if own.isInput then { V with inputs := V.inputs + size }
    else { V with outputs := V.outputs + size }

def declareScalar (V : Variables) (command : Expression) : Check Variables := do
  let name@(.word _ text none) :: rest := command.operands
    | command.fail "a declaration is written (declare-const X_0 Real)"
  unless V.types.isEmpty do command.fail "a query declares variables or a network, and not both"
  unless rest matches [.word _ "Real" none] | [.word _ "real" none] |
      [.list _ [], .word _ "Real" none] | [.list _ [], .word _ "real" none] do
    command.fail s!"{name.shown} is not of the type Real"
  let isInput := text.startsWith "X_" || text.startsWith "x_"
  let some first := (wholeNumber (text.drop 2)).filter fun _ =>
      isInput || text.startsWith "Y_" || text.startsWith "y_"
    | command.fail s!"{name.shown} is no input X_0, X_1, ... and no output Y_0, Y_1, ..."
  V.add name { isInput, first }

private def isElementType (type : String) : Bool :=
  ["real", "float16", "float32", "float64", "bfloat16", "int4", "int8", "int16", "int32", "int64",
    "uint4", "uint8", "uint16", "uint32", "uint64", "bool"].contains type ||
  type.startsWith "float8" || type.startsWith "float4"

/-- A hidden value counts as an output, in the order of the declarations. -/
private def declareTensor (V : Variables) (item : Expression) : Check Variables := do
  unless ["declare-input", "declare-hidden", "declare-output"].contains item.head do
    item.fail s!"{item.shown} declares no input, hidden value or output"
  let name@(.word _ _ none) :: shaped@(.word _ type (some _)) :: _ := item.operands
    | item.fail "a declaration is written (declare-input X float32 [1,5])"
  let (isInput, type) := (item.head == "declare-input", type.toLower)
  unless isElementType type do
    item.fail s!"{shaped.shown} is no element type of numbers, such as real or float32"
  if V.types.head?.any fun (_, other) => (other == "real") != (type == "real") then
    item.fail "the type real is for all of a query's tensors, or for none"
  let first := if isInput then V.inputs else V.outputs
  add { V with types := (isInput, type) :: V.types } name ⟨isInput, first, ← readIndices shaped⟩

def declareNetwork (V : Variables) (command : Expression) : Check Variables := do
  unless V.byName.isEmpty do
    command.fail <| if V.types.isEmpty then "a query declares variables or a network, and not both"
      else "a query about several networks is not supported"
  let V ← (command.operands.filter (· matches .list ..)).foldlM declareTensor V
  if V.inputs = 0 || V.outputs = 0 then command.fail "the network needs an input and an output"
  return V

/-- Scalars must count from 0, with none left out and none twice. -/
def requireWhole (V : Variables) : Check Unit := do
  unless V.types.isEmpty do return
  for isInput in [true, false] do
    let indices := (V.byName.values.filter (·.isInput == isInput)).map (·.first)
    require (indices.mergeSort == .range indices.length)
      s!"its {if isInput then "inputs X" else "outputs Y"}_0, ... do not count from 0 one by one"

/-- The runs that the query is about. A run has a label or a count exactly. -/
def precision (V : Variables) : Check (Option Precision) := do
  let isWhole (type : String) := type == "bool" || type.startsWith "int" || type.startsWith "uint"
  match ((V.types.filter fun (isInput, type) => isInput || !isWhole type).map (·.2)).eraseDups with
  | [] | ["real"] => return none
  | ["float32"] => return some ⟨24, 127⟩
  | ["float64"] => return some ⟨53, 1023⟩
  | _ => throw "proofs cover runs that are all in float32 or all in float64. For real arithmetic, \
      declare the type real or give --precision real"

def term (V : Variables) (word : Expression) : Check Term := do
  let some own := V.byName[word.head]?
    | word.fail s!"{word.shown} is no number and no declared variable"
  let indices ← readIndices word
  let axes := indices.zip own.shape
  unless indices.length = own.shape.length && axes.all fun (i, length) => i < length do
    word.fail s!"the indices of {word.shown} are not within its shape {own.shape}"
  let j := own.first + axes.foldl (fun j (i, length) => j * length + i) 0
  return if own.isInput then .input j else .output j
end Variables

end Hullproof.Vnnlib
