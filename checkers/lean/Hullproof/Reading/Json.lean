/-! JSON as certificates use it. A string stays where it is in the file's bytes, unless it has an
escape. A repeated key is an error. -/
namespace Hullproof

inductive Json
  | count (n : Nat)
  | text (source : ByteArray) (first last : Nat)
  | array (items : Array Json)
  | object (fields : Array (String × Json))
deriving Inhabited

/-- The first index from `i` on whose byte fails `keep`. -/
@[specialize] def scan (bytes : ByteArray) (keep : UInt8 → Bool) (i : Nat) : Nat :=
  if h : i < bytes.size then if keep bytes[i] then scan bytes keep (i + 1) else i else i
def isDigit (b : UInt8) : Bool := 48 ≤ b && b ≤ 57
@[inline] def peek (bytes : ByteArray) (i : Nat) : Char :=
  if h : i < bytes.size then .ofUInt8 bytes[i] else '\x00'

/-- Where a text starts, after its byte-order mark if it has one. -/
def afterMark (bytes : ByteArray) : Nat := if bytes.extract 0 3 == "\uFEFF".toUTF8 then 3 else 0

/-- At most 18 decimal digits, from `first` up to `last`. -/
@[inline] def shortValue (bytes : ByteArray) (first last : Nat) : UInt64 :=
  bytes.foldl (fun n b => 10 * n + (b - 48).toUInt64) 0 first last
/-- As a literal, it would be parsed at each use. -/
@[noinline] private def shortBase : Nat := 10 ^ 18
/-- Any number of them. Halving keeps long numbers fast. -/
def digitsValue (bytes : ByteArray) (first last : Nat) : Nat :=
  if last ≤ first + 18 then (shortValue bytes first last).toNat
  else if last ≤ first + 300 then
    digitsValue bytes first (last - 18) * shortBase + (shortValue bytes (last - 18) last).toNat
  else let middle := (first + last) / 2
    digitsValue bytes first middle * 10 ^ (last - middle) + digitsValue bytes middle last
termination_by last - first

/-- A name cannot start a line, steer the terminal, or look like another. -/
def quoted (name : String) : String := "\"" ++ String.join (name.toList.map fun char =>
  if char == '"' || char == '\\' then s!"\\{char}"
  else if ' ' ≤ char && char ≤ '~' then char.toString
  else "\\u{" ++ String.ofList (Nat.toDigits 16 char.toNat) ++ "}") ++ "\""

namespace Json
private def blanks (bytes : ByteArray) (i : Nat) : Nat :=
  scan bytes (fun b => b == 32 || b == 9 || b == 10 || b == 13) i
private def fail {α} (i : Nat) : Except String α :=
  .error s!"this is not the JSON of a certificate, at byte {i}"

private def hex (bytes : ByteArray) (i : Nat) : Except String Nat :=
  (List.range 4).foldlM (init := 0) fun n k =>
    match "0123456789abcdef".toList.idxOf? (peek bytes (i + k)).toLower with
    | some digit => .ok (16 * n + digit)
    | none => fail i

/-- The character that follows a backslash at `i` − 1, and where it ends. -/
private def escape (bytes : ByteArray) (i : Nat) : Except String (Char × Nat) := do
  if let some k := "\"\\/bfnrt".toList.idxOf? (peek bytes i) then
    return ("\"\\/\x08\x0c\n\r\t".toList[k]!, i + 1)
  if peek bytes i != 'u' then fail i
  let high ← hex bytes (i + 1)
  if high.isValidChar then return (.ofNat high, i + 5)
  let low ← hex bytes (i + 7)
  if high / 0x400 != 0x36 || low / 0x400 != 0x37 || peek bytes (i + 5) != '\\' ||
    peek bytes (i + 6) != 'u' then fail i
  return (.ofNat (0x10000 + high % 0x400 * 0x400 + low % 0x400), i + 11)

private def plainEnd (bytes : ByteArray) (i : Nat) : Nat :=
  scan bytes (fun b => b != 34 && b != 92 && b ≥ 32) i
private def string (bytes : ByteArray) (start : Nat) : Except String (ByteArray × Nat) := do
  if peek bytes start != '"' then fail start
  let mut (found, i) := (ByteArray.empty, start + 1)
  for _ in [:bytes.size] do
    let stop := plainEnd bytes i
    found := bytes.copySlice i found found.size (stop - i) false
    if peek bytes stop == '"' then return (found, stop + 1)
    if peek bytes stop != '\\' then break
    let (char, next) ← escape bytes (stop + 1)
    (found, i) := (found ++ char.toString.toUTF8, next)
  fail i

private def value (bytes : ByteArray) (start : Nat) : (nesting : Nat) → Except String (Json × Nat)
  | 0 => .error "the JSON is nested too deeply"
  | nesting + 1 => do
    let mut i := blanks bytes start
    let opening := peek bytes i
    if opening == '"' then
      let stop := plainEnd bytes (i + 1)
      if peek bytes stop == '"' then return (.text bytes (i + 1) stop, stop + 1)
      return (← string bytes i).map (fun own => .text own 0 own.size) id
    if opening.isDigit then
      let stop := if opening == '0' then i + 1 else scan bytes isDigit i
      if stop > i + 20 then throw s!"a count has too many digits, at byte {i}"
      return (.count (digitsValue bytes i stop), stop)
    if opening != '[' && opening != '{' then fail i
    let closing := if opening == '[' then ']' else '}'
    let mut (keys, items) := ((#[] : Array String), (#[] : Array Json))
    i := blanks bytes (i + 1)
    for _ in [:bytes.size] do
      if peek bytes i == closing then
        return (if opening == '[' then .array items else .object (keys.zip items), i + 1)
      if !items.isEmpty then
        if peek bytes i != ',' then break
        i := blanks bytes (i + 1)
      if opening == '{' then
        let (name, next) ← string bytes i
        let some key := String.fromUTF8? name | fail i
        if keys.contains key || keys.size == 16 then
          throw s!"a repeated key, or too many, at byte {i}"
        if peek bytes (blanks bytes next) != ':' then break
        (keys, i) := (keys.push key, blanks bytes next + 1)
      let (item, next) ← value bytes i nesting
      (items, i) := (items.push item, blanks bytes next)
    fail i

def parse (bytes : ByteArray) : Except String Json := do
  let (json, stop) ← value bytes (afterMark bytes) 17
  if blanks bytes stop = bytes.size then return json else fail stop

end Json
end Hullproof
