import Hullproof.Regions.PullBack
/-! The arguments of a proof's tokens: places, and the choices of a form. -/
namespace Hullproof
variable (g : Graph) (places : Nat → Nat)

def afterFirst (text : ByteArray) : ByteArray := text.extract 1 text.size

/-- A value of one of the first `nodes`, which has bounds of its own. -/
def boundedPlace (stages : Stages g) (nodes : Nat) (parts : List ByteArray) :
    Check ((v : Nat) × { i // i < g.width v }) := do
  let [node, value] := parts | throw "a place is malformed"
  let (v, i) := (← parseIndex nodes node, ← wholly readNat value)
  require (stages.follows.nth v).isNone s!"node {v} has no bounds of its own"
  let ⟨h⟩ ← need (i < g.width v) s!"node {v} has no value {i}"
  return ⟨v, i, h⟩

def placeOfChoice (nodes : Nat) (node value : ByteArray) : Check (Nat × Nat) := do
  let v ← parseIndex nodes node
  return (v, ← parseIndex (places v) value)

/-- The list after a token `l`. -/
def extendList (listed : Array (Nat × Nat)) (text : ByteArray) : Check (Array (Nat × Nat)) := do
  if text.isEmpty then return #[]
  let #[node, values] := splitOn text ':' | throw "a list is malformed"
  return listed ++ (← (splitOn values ',').mapM (placeOfChoice places g.size node))

/-- For each byte, the digit from 0 to 64 that it stands for, or else 65. -/
def alphabet : ByteArray := ⟨table 256 fun byte => .ofNat <|
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz()!".toList.idxOf (.ofNat byte)⟩
/-- The digits from byte `start` on, which are below `limit`. -/
def readDigits (text : ByteArray) (start : Nat) (limit : UInt8) : Check ByteArray := do
  let digits := (text.size - start).fold (init := .emptyWithCapacity text.size)
    fun k _ (digits : ByteArray) => digits.push alphabet[text[start + k].toNat]!
  require (allBelow (digits[·]! < limit) digits.size) "a digit is malformed"
  return digits

/-- The bits of a token `x`, six to a digit, for a node of this width. -/
def readEnds (width : Nat) (text : ByteArray) : Check (Nat → Bool) := do
  let digits ← readDigits text 0 64
  let bit k := (digits[k / 6]?.getD 0 >>> .ofNat (k % 6)) % 2 == 1
  require (!digits.isEmpty && allBelow (fun k => !bit (2 * width + k))
    (6 * digits.size - 2 * width)) "there is no digit, or an end lies past the node's values"
  return bit

/-- The slopes and the changes of a form on node `last`. -/
def readChoices (last : Nat) (listed : Array (Nat × Nat)) (parts : List ByteArray) :
    Check Choices := do
  let first := parts.headD .empty
  let (slopes, parts) ←
    if peek first 0 == '~' then (·, parts.tail) <$> readDigits first 1 65 else pure (.empty, parts)
  require (slopes.size ≤ listed.size) "the slopes do not fit the list"
  let changes ← parts.mapM fun part => do
    let #[node, value, amount] := splitOn (afterFirst part) ':' | throw "a change is malformed"
    require (peek part 0 == '+' || peek part 0 == '=') "a change is malformed"
    let (v, i) ← placeOfChoice places (last + 1) node value
    return (v, i, peek part 0 == '+', ← wholly readInt amount)
  require (isDistinct (changes.map fun (v, i, _) => i * (last + 1) + v)) "a place is changed twice"
  return { listed, slopes, changes }

end Hullproof
