import Hullproof.Algebra.Matrix
import Hullproof.Check
import Hullproof.Meaning.Runs
import Hullproof.Reading.Json
/-! The format's values: counts, numbers, lists and rows. -/
namespace Hullproof

def widest : Nat := 2 ^ 22

/-- The digits from `i` on, and where they end. -/
@[inline] def readNat (bytes : ByteArray) (i : Nat) : Check (Nat × Nat) :=
  let stop := scan bytes isDigit i
  if stop = i then .error "a number is malformed"
  else if stop ≤ i + 18 then .ok ((shortValue bytes i stop).toNat, stop)
  else if stop ≤ i + 1000000 then .ok (digitsValue bytes i stop, stop)
  else .error "a number has more than 1000000 digits"
@[inline] def readInt (bytes : ByteArray) (i : Nat) : Check (Int × Nat) := do
  let negative := peek bytes i == '-'
  let (n, stop) ← readNat bytes (if negative then i + 1 else i)
  return (if negative then -(n : Int) else n, stop)
def wholly {α} (read : ByteArray → Nat → Check (α × Nat)) (bytes : ByteArray) (start := 0) :
    Check α := do
  let (found, stop) ← read bytes start
  require (stop = bytes.size) "a number is malformed"
  return found
def parseNumber (bytes : ByteArray) : Check Rat := do
  let (top, stop) ← readInt bytes 0
  if stop = bytes.size then return top
  let bottom ← wholly readNat bytes (stop + 1)
  require (peek bytes stop == '/' && bottom > 0) "a number is malformed"
  return mkRat top bottom
def parseIndex (size : Nat) (bytes : ByteArray) : Check Nat := do
  let i ← wholly readNat bytes
  require (i < size) s!"{i} is not an index below {size}"
  return i

/-- The stretches between the occurrences of a character. -/
def splitOn (bytes : ByteArray) (separator : Char) : Array ByteArray := Id.run do
  let mut (parts, i) := ((#[] : Array ByteArray), 0)
  for _ in [:bytes.size + 1] do
    let stop := scan bytes (· != separator.toUInt8) i
    (parts, i) := (parts.push (bytes.extract i stop), stop + 1)
    if bytes.size < i then break
  return parts

/-- The terms with small positive integers, such as pixels, for the rows of a tall matrix to share.
That halves its memory. The term (j, w) is entry 256 j + w. -/
abbrev SharedTerms := Array (Nat × Int)
def SharedTerms.ofShape (height length bytes : Nat) : SharedTerms :=
  if height < 4096 || bytes < 4096 * length then #[]
  else table (256 * length) fun k => (k / 256, (k % 256 : Nat))
/-- Puts a term before the others, unless it is 0. -/
@[inline] def SharedTerms.cons (shared : SharedTerms) (j : Nat) (negative : Bool) (size : Nat)
    (others : Terms) : Terms :=
  if size = 0 then others
  else if negative then (j, Int.negSucc (size - 1)) :: others
  else if h : size < 256 ∧ 256 * j + size < shared.size then shared[256 * j + size] :: others
  else (j, (size : Int)) :: others

private def readCells (bytes : ByteArray) (stop length factor : Nat) (sparse : Bool)
    (shared : SharedTerms) : (fuel i next : Nat) → Terms → Check Terms
  | 0, _, _, _ => .error "a row is malformed"
  | fuel + 1, i, next, found => do
    let (column, i) ← if sparse then readNat bytes i else pure (next, i)
    require (!sparse || peek bytes i == ':') "a row is malformed"
    let i := if sparse then i + 1 else i
    let negative := peek bytes i == '-'
    let (size, i) ← readNat bytes (if negative then i + 1 else i)
    require (next ≤ column && column < length) s!"a row is out of order, or longer than {length}"
    let found := shared.cons column negative (if factor = 1 then size else size * factor) found
    if i = stop && (sparse || column + 1 = length) then return found.reverse
    require (i < stop && peek bytes i == ' ') s!"a row is malformed, or shorter than {length}"
    readCells bytes stop length factor sparse shared fuel (i + 1) (column + 1) found

def isSparse (row : ByteArray) : Bool :=
  peek row (scan row isDigit 0) == ':' || row.size == 0 || peek row 0 == ' '
/-- Where the digits start that end at `i`. -/
private def digitsBefore (bytes : ByteArray) : Nat → Nat
  | 0 => 0
  | i + 1 => if (peek bytes i).isDigit then digitsBefore bytes i else i + 1
/-- Where a row's integers end, and its denominator. -/
private def readDenominator (bytes : ByteArray) : Check (Nat × Nat) := do
  let first := digitsBefore bytes bytes.size
  if first = 0 || peek bytes (first - 1) != '/' then return (bytes.size, 1)
  let bottom ← wholly readNat bytes first
  require (bottom > 0 && peek bytes (first - 2) == ' ') "a row's denominator is malformed"
  return (first - 2, bottom)
/-- A row's integers other than 0, times `factor`. -/
private def readTerms (length factor : Nat) (shared : SharedTerms) (bytes : ByteArray)
    (stop : Nat) : Check Terms :=
  if stop = 0 then pure []
  else readCells bytes stop length factor (isSparse bytes) shared stop 0 0 []
/-- A row's integers other than 0, and its denominator. -/
def parseRow (length : Nat) (bytes : ByteArray) : Check (Terms × Nat) := do
  let (stop, bottom) ← readDenominator bytes
  return (← readTerms length 1 #[] bytes stop, bottom)

namespace Json
def get? (json : Json) (key : String) : Option Json :=
  match json with | .object fields => (fields.find? (·.1 == key)).map (·.2) | _ => none
def has (json : Json) (key : String) : Bool := (json.get? key).isSome
/-- Rejects any key that is not among these words. -/
def allow (json : Json) (keys : String) : Check Unit := do
  let .object fields := json | throw "an object is expected"
  for (key, _) in fields do
    require ((keys.splitOn " ").contains key && key != "") s!"unknown key {quoted key}"
def optional {α} (json : Json) (key : String) (read : Json → Check α) : Check (Option α) :=
  within key ((json.get? key).mapM read)
def field {α} (json : Json) (key : String) (read : Json → Check α) : Check α :=
  match json.get? key with
  | some value => within key (read value)
  | none => .error s!"the key {key} is missing"

def bytes : Json → Check ByteArray
  | .text source first last => .ok (source.extract first last)
  | _ => .error "a string is expected"
def items : Json → Check (Array Json)
  | .array items => .ok items
  | _ => .error "an array is expected"
def all {α} (read : Json → Check α) (json : Json) : Check (Array α) := do (← json.items).mapM read
def word (json : Json) : Check String := do
  let some word := String.fromUTF8? (← json.bytes) | throw "a string is not UTF-8"
  return word
def oneOf {α} (meanings : List (String × α)) (json : Json) : Check α := do
  let some found := meanings.lookup (← json.word) | throw s!"this is none of {meanings.map (·.1)}"
  return found
def between (least most : Nat) : Json → Check Nat
  | .count n => if least ≤ n ∧ n ≤ most then .ok n else .error s!"{n} is not from {least} to {most}"
  | _ => .error "a count is expected"
def index (size : Nat) (json : Json) : Check { i // i < size } := do
  let i ← json.between 0 size
  let ⟨h⟩ ← need (i < size) s!"{i} is not an index below {size}"
  return ⟨i, h⟩
def number (json : Json) : Check Rat := json.bytes >>= parseNumber
def list (size : Nat) (json : Json) : Check (List Nat) := do
  let bytes ← json.bytes
  if bytes.size = 0 then return [] else return (← (splitOn bytes ' ').mapM (parseIndex size)).toList
def distinct (size : Nat) (json : Json) : Check (List Nat) := do
  let list ← json.list size
  require (!list.isEmpty && isDistinct list) "a list is empty, or names something twice"
  return list
/-- Rows over their least common denominator. -/
def rows (length : Nat) (height : Option Nat) (json : Json) : Check Matrix := do
  let rows ← json.items
  require (rows.size > 0 && height.all (· == rows.size)) s!"{rows.size} is the wrong number of rows"
  let ends ← rows.mapM fun row => row.bytes >>= readDenominator
  let common := ends.foldl (fun d (_, own) => if d % own = 0 then d else d.lcm own) 1
  let shared := SharedTerms.ofShape rows.size length (ends.foldl (· + ·.1) 0)
  return ⟨← (rows.zip ends).mapM fun (row, stop, own) => do
    readTerms length (common / own) shared (← row.bytes) stop, 1 / common⟩
def row (length : Nat) (json : Json) : Check (Array Rat) := do
  let (terms, bottom) ← parseRow length (← json.bytes)
  return terms.foldl (fun row (j, w) => row.set! j (mkRat w bottom)) (Array.replicate length 0)
/-- A row over the denominator that it is written with. -/
def vec (length : Nat) (json : Json) : Check Vec := do
  let (terms, bottom) ← parseRow length (← json.bytes)
  return ⟨terms.dense length, 1 / bottom⟩
def precision : Json → Check Precision := oneOf [("float32", ⟨24, 127⟩), ("float64", ⟨53, 1023⟩)]
end Json

end Hullproof
