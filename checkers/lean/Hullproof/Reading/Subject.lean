import Hullproof.Operations
/-! The points and the network of a certificate. -/
namespace Hullproof
open Json

def readPacked (inputs count : Nat) (json : Json) : Check Matrix := do
  json.allow "digits denominator cells"
  let width ← json.field "digits" (between 1 10)
  let bottom ← json.field "denominator" fun text => do wholly readNat (← text.bytes)
  let cells ← json.field "cells" bytes
  let alphabet := "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/".toUTF8.toList
  let digit := table 256 fun b => alphabet.idxOf b.toUInt8
  require (bottom > 0 && cells.size = count * inputs * width &&
    scan cells (digit.nth ·.toNat < 64) 0 = cells.size) "the cells are malformed"
  let middle := 64 ^ width / 2
  let shared := SharedTerms.ofShape count inputs cells.size
  let row (i : Nat) : Terms := inputs.foldRev (init := []) fun j _ later =>
    let start := (i * inputs + j) * width
    let cell := cells.foldl (fun n b => 64 * n + digit.nth b.toNat) 0 start (start + width)
    shared.cons j (cell < middle) (if cell < middle then middle - cell else cell - middle) later
  return ⟨table count row, 1 / bottom⟩

def readPoints (version : Nat) (json : Json) : Check Subject := do
  json.allow ("dimensions classes omitted labels " ++
    if version = 1 then "rows" else if json.has "rows" then "names rows" else "names packed")
  let inputs ← json.field "dimensions" (between 1 (2 ^ 31))
  require (inputs ≤ 2 ^ 24) "more than 2^24 dimensions are not supported"
  require ((← json.optional "names" (all word)).all (·.size == inputs))
    "there is not one name for each dimension"
  let classes ← json.field "classes" (all word)
  let names := (classes ++ (← json.optional "omitted" (all word)).getD #[]).toList.mergeSort
  require ((names.zip names.tail).all fun (a, b) => a != b) "two classes have one name"
  let labels := (← json.field "labels" (list classes.size)).toArray
  require ((labels.foldl (·.set! · true) (classes.map fun _ => false)).all id)
    "a class has no point"
  if version = 1 then
    require (!(← json.field "rows" (all (isSparse <$> ·.bytes))).any id)
      "sparse points need version 2"
  let points ← if json.has "packed" then json.field "packed" (readPacked inputs labels.size)
    else json.field "rows" (rows inputs labels.size)
  require (labels.size > 0) "there are no points"
  return { inputs, classes, labels, points, layers := #[], nodes := #[] }

def readLayer (version inputs : Nat) (json : Json) : Check Layer := do
  let activation ← match ← json.field "activation" word with
    | "leaky" => .leaky <$> json.field "slope" number
    | _ => json.field "activation" (oneOf [("linear", .linear), ("relu", .relu),
        ("bidirectional", Activation.bidirectional)])
  json.allow (if activation matches .leaky _ then "weights bias activation doubt slope"
    else "weights bias activation doubt")
  let weights ← json.field "weights" (rows inputs none)
  return { units := weights.rows.size, weights, bias := ← json.field "bias" (row weights.rows.size),
           activation, doubt := ← readDoubt version json }

def readNode (version : Nat) (g : Graph) (json : Json) : Check Node := do
  let some reader := readers.find? (json.has ·.key) | throw "it has the key of no operation"
  require (reader.since ≤ version) s!"{reader.key} is of a later version"
  reader.read version g json

/-- How the files were read, which no checker can test. -/
def readNotes (version : Nat) (json : Json) : Check (List String) := do
  json.allow ("divided_by as clipped before rounded" ++
    if version < 3 then "" else " regions networks")
  let word key (words : List String) :=
    json.optional key (oneOf (words.map fun word => (word, s!"{key} {word}")))
  let notes := [(← json.optional "divided_by" number).map (s!"divided_by {·}"),
    ← word "as" ["float32", "float64"],
    ← word "clipped" ["points", "nothing"], ← word "before" ["Softmax", "LogSoftmax", "Sigmoid"],
    ← word "rounded" ["BatchNormalization"],
    (← json.optional "regions" (between 1 widest)).map (s!"regions {·}"),
    (← json.optional "networks" (between 2 widest)).map (s!"networks {·}")].reduceOption
  require (!notes.isEmpty) "it is empty"
  return notes

def readOmitted (points : Json) : Check (List String) :=
  return ((← points.optional "omitted" (all word)).getD #[]).toList.map fun name =>
    s!"class {quoted name} left out"

def readSubject (version : Nat) (json : Json) : Check Subject := do
  json.allow (if version > 1 then "format version claims points network graph reading unfinished"
    else "format version claims points network")
  let searches ← json.optional "unfinished" items
  require (searches.isNone || 3 ≤ version) "unfinished needs version 3"
  require (!json.has "network" || !json.has "graph") "there is both a network and a graph"
  let c := (← json.optional "points" (readPoints version)).getD ⟨0, #[], #[], default, #[], #[]⟩
  let some network := json.get? "network" <|> json.get? "graph" | return c
  let inputs ← network.field "inputs" (between 1 widest)
  require (c.count = 0 || c.inputs = inputs) "the network's inputs are not the points' dimensions"
  let key := if json.has "network" then "layers" else "nodes"
  network.allow s!"inputs {key}"
  let items ← network.field key items
  require (!items.isEmpty) s!"there are no {key}"
  if json.has "network" then
    let layers ← items.foldlM (init := #[]) fun (layers : Array Layer) item =>
        within s!"layer {layers.size}" do
      return layers.push (← readLayer version ((layers.back?.map (·.outputs)).getD inputs) item)
    return { c with inputs, layers }
  let g ← items.foldlM (init := #[{ width := inputs }]) fun (g : Graph) item =>
      within s!"node {g.size}" do
    return g.push (← readNode version g item)
  return { c with inputs, nodes := g.extract 1 }

end Hullproof
