import Hullproof.Regions.PullBack
/-! The arguments of a proof's tokens: places, and the choices of a form. -/
namespace Hullproof
variable (g : Graph) (hasShape : Bool)

def afterFirst (text : ByteArray) : ByteArray := text.extract 1 text.size

/-- A value of one of the first `nodes`, which has bounds of its own. -/
def boundedPlace (nodes : Nat) (parts : List ByteArray) :
    Check ((v : Nat) × { i // i < g.width v }) := do
  let [node, value] := parts | throw "a place is malformed"
  let (v, i) := (← parseIndex nodes node, ← wholly readNat value)
  require (g.kind v).follows.isNone s!"node {v} has no bounds of its own"
  let ⟨h⟩ ← need (i < g.width v) s!"node {v} has no value {i}"
  return ⟨v, i, h⟩

def placeOfChoice (nodes : Nat) (node value : ByteArray) : Check (Nat × Nat) := do
  let v ← parseIndex nodes node
  return (v, ← parseIndex ((g.kind v).places hasShape) value)

/-- The list, with its latest place first, after a token `l`. -/
def extendList (listed : List (Nat × Nat)) (text : ByteArray) : Check (List (Nat × Nat)) := do
  if text.isEmpty then return []
  let #[node, values] := splitOn text ':' | throw "a list is malformed"
  (splitOn values ',').foldlM (fun listed value =>
    (· :: listed) <$> placeOfChoice g hasShape g.size node value) listed

/-- The digits from 0 to 64. -/
def alphabet : List UInt8 :=
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz()!".toUTF8.toList

/-- The bits of a token `x`, six to a digit, for a node of this width. -/
def readEnds (width : Nat) (digits : ByteArray) : Check (Array Bool) := do
  let values := digits.toList.map alphabet.idxOf
  require (!values.isEmpty && values.all (· < 64)) "the ends are malformed"
  let bits := values.flatMap fun value => (List.range 6).map value.testBit
  require (!(bits.drop (2 * width)).any id) "an end lies past the node's values"
  return bits.toArray

/-- The slopes and the changes of a form on node `last`. -/
def readChoices (last : Nat) (listed : List (Nat × Nat)) (parts : List ByteArray) :
    Check Choices := do
  let (digits, parts) := match parts with
    | first :: rest => if peek first 0 == '~' then ((afterFirst first).toList, rest) else ([],
        parts)
    | [] => ([], [])
  require (digits.length ≤ listed.length && digits.all alphabet.contains) "the slopes do not fit \
    the list"
  let changes ← parts.mapM fun part => do
    let #[node, value, amount] := splitOn (afterFirst part) ':' | throw "a change is malformed"
    require (peek part 0 == '+' || peek part 0 == '=') "a change is malformed"
    let (v, i) ← placeOfChoice g hasShape (last + 1) node value
    return (v, i, peek part 0 == '+', ← wholly readInt amount)
  require (isDistinct (changes.map fun (v, i, _) => i * (last + 1) + v)) "a place is changed twice"
  return { slopes := listed.reverse.zipWith (fun (v, i) digit =>
    (v, i, mkRat (alphabet.idxOf digit) 64)) digits, changes }

end Hullproof
