import Hullproof.Meaning.Core
/-! # The runs of a network

A run may leave the listed function in two ways: a weight may be known only within a doubt, and a
float program rounds. That IEEE arithmetic keeps to this model is assumed, and not proved. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

/-- `t` is a value that the true weights may give: the sum itself, or one within the node's doubt of
it. -/
def Graph.MayBe (g : Graph) (z : Nat → Nat → K) (v i : Nat) (t : K) : Prop :=
  t = g.exact (g.nth v) z i ∨ 0 < (g.nth v).doubt ∧
    ∀ m, 0 ≤ m → (∀ u < v, ∀ j < g.width u, Near (z u j) 0 m) →
      Near t (g.exact (g.nth v) z i) (⟦(g.nth v).doubt⟧ * (1 + m))

/-- float32 is ⟨24, 127⟩, and float64 is ⟨53, 1023⟩. -/
structure Precision where (digits top : Nat)
def Precision.u (p : Precision) : Rat := 1 / 2 ^ p.digits
def Precision.tiny (p : Precision) : Rat := 2 / 2 ^ p.top
def Precision.huge (p : Precision) : Rat := 2 ^ p.top
/-- The most that one rounding changes a number of magnitude at most `m`. -/
def Precision.once (p : Precision) (m : Rat) : Rat := if m = 0 then 0 else p.u * m + p.tiny

/-- The terms w · x of value `i` of an affine node, as pairs of |w| > 0 and a bound on |x|. -/
def Affine.terms (node : Affine) (reach : Nat → Nat → Rat) (i : Nat) : List (Rat × Rat) :=
  node.operands.toList.flatMap fun a => ((a.weights.rows.nth i).map fun (j, w) =>
    ((a.weights.scale * w).abs, reach a.source j)).filter (·.1 ≠ 0)
/-- How far that value may be from its exact sum, if `partial` bounds each partial sum, given the
size Σ |w||x| + |b|. Nothing is assumed near an overflow, or of a sum that is too long. -/
def Affine.allowance (node : Affine) (p : Precision) (i : Nat) (terms : List (Rat × Rat))
    («partial» : Rat → Rat) : Option Rat :=
  let (r, n) : Rat × Rat := (node.roundings.getD 0, terms.length)
  let size := (node.bias.nth i).abs + (terms.map fun (w, x) => w * x).sum
  if r = 0 then some 0 else if p.huge ≤ size ∨ 1 < 2 * (r + n) * p.u then none else
  some ((r * size + n * «partial» size) * p.u / (1 - (r + n) * p.u)
    + 8 * (r + n) * p.tiny * (1 + (terms.map fun (w, x) => w + x).sum))
/-- The sharper form for one input: terms that are 0 cost nothing, and if the exact sum has
magnitude at most `total`, no partial sum exceeds (size + total)/2. -/
def Affine.sharpAllowance (node : Affine) (p : Precision) (i : Nat) (terms : List (Rat × Rat))
    (total : Rat) : Option Rat :=
  let live := terms.filter (·.2 ≠ 0)
  let size := (node.bias.nth i).abs + (live.map fun (w, x) => w * x).sum
  if terms.any (p.huge ≤ ·.1) then none else if size = 0 then some 0 else
  (node.allowance p i live fun size => min size ((size + total) / 2)).filter
    fun e => e = 0 ∨ size + e < p.huge
def Graph.Reaches (g : Graph) (reach : Nat → Nat → Rat) (z : Nat → Nat → K) (v : Nat) : Prop :=
  ∀ u < v, ∀ j < g.width u, Near (z u j) 0 ⟦reach u j⟧

/-- `z` has the values of all nodes in a run: each is a true value, or within its allowance of one
if there is a precision. -/
def Graph.IsRun (g : Graph) (precision : Option Precision) (z : Nat → Nat → K) : Prop :=
  ∀ v < g.size, 0 < v → ∀ i < g.width v, ∃ t, g.MayBe z v i t ∧ (z v i = t ∨
    ∃ p sums, precision = some p ∧ (g.nth v).affine? = some sums ∧ ∀ reach e, g.Reaches reach z v →
      sums.allowance p i (sums.terms reach i) id = some e → Near (z v i) t ⟦e⟧)
/-- Value `i` of node `v` keeps to the sharper form. -/
def Graph.RoundsAt (g : Graph) (p : Precision) (z : Nat → Nat → K) (v i : Nat) : Prop :=
  match (g.nth v).affine? with
  | none => z v i = g.exact (g.nth v) z i
  | some sums => ∀ reach total e, g.Reaches reach z v → Near (sums.value g z i) 0 ⟦total⟧ →
    sums.sharpAllowance p i (sums.terms reach i) total = some e →
      Near (z v i) (sums.value g z i) ⟦e⟧
/-- `b` is within one rounding of `a`. Nothing is assumed near an overflow. -/
def Precision.Rounds (p : Precision) (a b : K) : Prop :=
  ∀ m < p.huge, Near a 0 ⟦m⟧ → Near b a ⟦p.once m⟧
/-- `z` is such a run, which rounds the input `x` first. -/
def Graph.RunsFrom (g : Graph) (p : Precision) (x : Nat → K) (z : Nat → Nat → K) : Prop :=
  (∀ j < g.width 0, p.Rounds (x j) (z 0 j)) ∧
  ∀ v < g.size, 0 < v → ∀ i < g.width v, g.RoundsAt p z v i
/-- `y` is what one prints, if it rounds its outputs once more. -/
def Graph.Prints (g : Graph) (p : Precision) (x y : Nat → K) : Prop :=
  ∃ z, g.RunsFrom p x z ∧ ∀ i < g.width (g.size - 1), p.Rounds (z (g.size - 1) i) (y i)

/-- The least power of two above `q` > 0. -/
def powerAbove (q : Rat) : Rat :=
  let power : Rat := 2 ^ ((q.num.natAbs.log2 : Int) - q.den.log2)
  if q < power then power else 2 * power
/-- The nearest float, with ties to even, unless it overflows. -/
def Precision.round (p : Precision) (q : Rat) : Option Rat :=
  let unit := max (powerAbove q.abs) (2 * p.tiny) * p.u
  let up := (q / unit + 1 / 2).floor
  let nearest : Rat :=
    (if (up : Rat) = q / unit + 1 / 2 ∧ up % 2 = 1 then up - 1 else up : Int) * unit
  if nearest.abs < 2 * p.huge then some nearest else none
/-- One particular run adds the products in order, and then the bias. -/
def Affine.inOrder (node : Affine) (p : Precision) (z : Array (Array Rat)) (i : Nat) :
    Option Rat := do
  let round := if node.roundings = some 0 || node.roundsOnce then some else p.round
  let mut total := 0
  for a in node.operands do for (j, w) in (a.weights.rows.nth i).mergeSort (·.1 ≤ ·.1) do
    total ← round (total + (← round ((← round (a.weights.scale * w)) * (z.nth a.source).nth j)))
  (if node.roundsOnce then p.round else round) (total + (← round (node.bias.nth i)))
/-- The outputs of that run. -/
def Graph.inOrder (g : Graph) (p : Precision) (x : Array Rat) : Option (Array Rat) := do
  let mut z := #[]
  for node in g do
    z := z.push <| ← (Array.range node.width).mapM fun i => match node.operation with
      | .input => p.round (x.nth i)
      | .affine sums => sums.inOrder p z i
      | .rectifier source => some (max ((z.nth source).nth i) 0)
      | .largest source windows =>
        some (maxOf (windows.nth i).size fun k => (z.nth source).nth ((windows.nth i).nth k))
      | .curve .. | .staircase .. | .product .. | .difference .. => none
  z.back?

end Hullproof
