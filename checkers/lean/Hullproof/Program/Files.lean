/-! The text of a plain or gzipped file, within the limits of `hullproof-check`. -/
namespace Hullproof.Program

/-- A file's text, and its size as it is stored. -/
structure FileText where (text : ByteArray) (stored : Nat)

def largestText : Nat := 2 ^ 32

/-- Appends the rest of a stream. `onSize` hears of each new size, and may throw. -/
private def readRest (stream : IO.FS.Handle) (start : ByteArray) (onSize : Nat → IO Unit) :
    IO ByteArray := do
  let mut text := start
  for _ in [:largestText] do
    onSize text.size
    if text.size > largestText then throw (.userError "it is larger than 4 GiB")
    -- A device such as /dev/zero has no end.
    if text.size > 0 && text[0]! = 0 then throw (.userError "it is not text")
    let piece ← stream.read (2 ^ 18)
    if piece.isEmpty then break
    text := text ++ piece
  return text

private def unpack (packed : ByteArray) (onSize : Nat → IO Unit) : IO ByteArray := do
  let started ← IO.Process.spawn
    { cmd := "gzip", args := #["-dc"], stdin := .piped, stdout := .piped, stderr := .null }
  let (input, gzip) ← started.takeStdin
  let _ ← IO.asTask (prio := .dedicated) (input.write packed)
  let most := 2 ^ 28 + 256 * packed.size
  let text ← (readRest gzip.stdout .empty fun size => do
    onSize size
    if size > most then
      throw (.userError "it unpacks to over 256 times its size; if you trust it, unpack it first")
    ).toBaseIO
  if text matches .error _ then gzip.kill
  let status ← gzip.wait
  let text ← .ofExcept text
  if status != 0 then throw (.userError "gzip cannot unpack it: it is damaged or cut short")
  return text

def readFile (path : String) (onSize : Nat → IO Unit) : IO FileText := do
  let file ← IO.FS.Handle.mk path .read
  let expected := (← System.FilePath.metadata path).byteSize.toNat
  if expected > largestText then throw (.userError "it is larger than 4 GiB")
  let bytes ← readRest file (.emptyWithCapacity expected) onSize
  let stored := bytes.size
  if bytes.extract 0 2 != ⟨#[0x1F, 0x8B]⟩ then return ⟨bytes, stored⟩
  return ⟨← unpack bytes onSize, stored⟩

/-- The commas and opening brackets outside strings. The lowest bits of the total say whether it is
within a string, and whether a backslash came last. -/
private def countValues (text : ByteArray) : Nat :=
  (·.toNat / 4) <| text.foldl (init := (0 : UInt64)) fun total b =>
    if total &&& 2 != 0 then total - 2
    else if b == 34 then total ^^^ 1
    else if total &&& 1 != 0 then if b == 92 then total + 2 else total
    else if b == 44 || b == 91 || b == 123 then total + 4 else total
/-- A value of JSON takes far more memory than its text, and packs into far less than a byte. -/
def FileText.requireFewValues (file : FileText) : Except String Unit :=
  let most := 2 ^ 22 + 4 * file.stored
  if file.text.size ≤ 2 * most || countValues file.text ≤ most then .ok ()
  else .error "the file unpacks to too many values; if you trust it, unpack it first"

end Hullproof.Program
