import Hullproof.Check
import Hullproof.Reading.Json
/-! SMT-LIB's nested lists, and its numbers, as VNN-LIB writes them. -/
namespace Hullproof.Vnnlib

/-- Square brackets belong to the word before them, and `indices` is what they hold. -/
inductive Expression
  | word (line : Nat) (text : String) (indices : Option String)
  | list (line : Nat) (items : List Expression)

def failAt {α} (line : Nat) (reason : String) : Check α := .error s!"line {line}: {reason}"
namespace Expression
def fail {α} : Expression → String → Check α | word line .. | list line _ => failAt line
/-- The word itself, or the first of a list. -/
def head : Expression → String | word _ text _ | list _ (word _ text _ :: _) => text | _ => ""
def operands : Expression → List Expression | list _ items => items.tail | _ => []
def shown (e : Expression) : String := quoted (e.head.take 40).copy
end Expression

def deepest : Nat := 200
private def isBlank (b : UInt8) : Bool := b == 32 || 9 ≤ b && b ≤ 13
/-- LF, CRLF and a lone CR each end a line. -/
private def endsLine (bytes : ByteArray) (i : Nat) : Bool :=
  peek bytes i == '\n' || peek bytes i == '\r' && peek bytes (i + 1) != '\n'

/-- The word that starts at `i`, and where it ends. -/
private def readWord (bytes : ByteArray) (line i : Nat) : Check (Expression × Nat) := do
  let text (first last : Nat) : Check String :=
    (String.fromUTF8? (bytes.extract first last)).elim (failAt line "this is not UTF-8") pure
  let closing (mark : Char) (start : Nat) : Check Nat :=
    let place := scan bytes (· != mark.toUInt8) (start + 1)
    if place < bytes.size then pure place else failAt line s!"a closing {mark} is missing"
  if peek bytes i == '"' then
    let stop := (← closing '"' i) + 1
    return (.word line (← text i stop) none, stop)
  let stop := scan bytes (fun b => !isBlank b && b != 40 && b != 41 && b != 59 && b != 91) i
  let next := scan bytes isBlank stop
  if peek bytes next != '[' then return (.word line (← text i stop) none, stop)
  let last ← closing ']' next
  return (.word line (← text i stop) (← text (next + 1) last), last + 1)

def readExpressions (bytes : ByteArray) : Check (List Expression) := do
  require (scan bytes (· != 0) 0 = bytes.size) "the file is not text in UTF-8"
  let mut (i, line) := (afterMark bytes, 1)
  -- The items of the innermost open list, the last first; and the lists around it.
  let mut (items, outer) := (([] : List Expression), (#[] : Array (Nat × List Expression)))
  for _ in [:bytes.size] do
    if bytes.size ≤ i then break
    let mut next := i + 1
    match peek bytes i with
    | ';' => next := scan bytes (fun b => b != 10 && b != 13) i
    | '(' =>
      if outer.size = deepest then failAt line s!"brackets are nested past the limit of {deepest}"
      (items, outer) := ([], outer.push (line, items))
    | ')' =>
      let some (start, earlier) := outer.back? | failAt line "this ) closes nothing"
      (items, outer) := (.list start items.reverse :: earlier, outer.pop)
    | first => unless isBlank first.toUInt8 do
      let (word, stop) ← readWord bytes line i
      (items, next) := (word :: items, stop)
    line := (next - i).fold (fun k _ line => if endsLine bytes (i + k) then line + 1 else line) line
    i := next
  if let some (start, _) := outer[0]? then
    failAt start "this ( is never closed; the file may be cut short"
  return items.reverse

/-- The most characters in a number, and its largest exponent. -/
def longestNumber : Nat := 5000
/-- An integer, a decimal with or without an exponent, or a fraction; nothing for another word. -/
def readNumber (word : String) : Check (Option Rat) := do
  let bytes := word.toUTF8
  let afterSign i := if peek bytes i == '-' || peek bytes i == '+' then i + 1 else i
  let signed i (n : Nat) : Int := if peek bytes i == '-' then -n else n
  let first := afterSign 0
  let point := scan bytes isDigit first
  let decimals := if peek bytes point == '.' then point + 1 else point
  let mark := scan bytes isDigit decimals
  if first = point && decimals = mark then return none
  require (bytes.size ≤ longestNumber) s!"a number is past the limit of {longestNumber} characters"
  let top := signed 0
    (digitsValue bytes first point * 10 ^ (mark - decimals) + digitsValue bytes decimals mark)
  let tail (start : Nat) : Option Nat :=
    if start < bytes.size && scan bytes isDigit start = bytes.size
    then digitsValue bytes start bytes.size else none
  if peek bytes point == '/' then return ((tail (point + 1)).filter (· > 0)).map (mkRat top)
  let some size := if mark = bytes.size then some 0
    else if (peek bytes mark).toLower == 'e' then tail (afterSign (mark + 1)) else none
    | return none
  require (size ≤ longestNumber) s!"an exponent is past the limit of {longestNumber}"
  let exponent := signed (mark + 1) size - (mark - decimals : Nat)
  return mkRat (top * 10 ^ exponent.toNat) (10 ^ (-exponent).toNat)

end Hullproof.Vnnlib
