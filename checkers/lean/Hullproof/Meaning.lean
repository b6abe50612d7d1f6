import Hullproof.Functions
/-! # What a certificate says

This file, which ends with `Statement.Holds`, and `Functions.lean` are all that a reader must agree
with. A certificate's numbers are fractions. Everything that it speaks of, such as a point of a hull
or an input of a region, lies in any linearly ordered field `K`: the reals are one. -/
open Lean.Grind Std

/-- Entry `i`. Beyond the end, numbers are 0 and lists are empty. -/
@[inline] def Array.nth {α} [Inhabited α] (a : Array α) (i : Nat) : α := a.getD i default

namespace Hullproof

/-! ## Numbers and hulls. A vector is a function of its index, and only the coordinates below its
width `n` count. -/
variable {K : Type} [OrderedField K]

@[specialize] def sum {α} [Add α] [OfNat α 0] (n : Nat) (f : Nat → α) : α :=
  n.fold (fun i _ total => total + f i) 0
macro "∑ " i:ident " < " n:term:51 ", " f:term:67 : term => `(sum $n fun $i => $f)

def vector (a : Array Rat) (j : Nat) : K := ⟦a.nth j⟧
def dot (n : Nat) (a b : Nat → K) : K := ∑ j < n, a j * b j
/-- The squared Euclidean distance. -/
def dist2 (n : Nat) (a b : Nat → K) : K := ∑ j < n, (a j - b j) ^ 2
def Same (n : Nat) (a b : Nat → K) : Prop := ∀ j < n, a j = b j

/-- Each row lists pairs of a column and an integer, which is multiplied by `scale`. -/
structure Matrix where (rows : Array (List (Nat × Int))) (scale : Rat)
deriving Inhabited
def Matrix.entry (A : Matrix) (i j : Nat) : Rat :=
  A.scale * ((A.rows.nth i).map fun term => if term.1 = j then term.2 else 0).sum
def Matrix.row (A : Matrix) (i j : Nat) : K := ⟦A.entry i j⟧
def Matrix.apply (A : Matrix) (n : Nat) (x : Nat → K) (i : Nat) : K := dot n (A.row i) x

/-- `x` is a weighted mean of some of the points `p i` that have `S i`. -/
def InHull (n : Nat) (p : Nat → Nat → K) (S : Nat → Prop) (x : Nat → K) : Prop :=
  ∃ (m : Nat) (index : Nat → Nat) (weight : Nat → K), (∀ k < m, S (index k) ∧ 0 ≤ weight k) ∧
    (∑ k < m, weight k) = 1 ∧ ∀ j < n, x j = ∑ k < m, weight k * p (index k) j

/-- A disjoint convex hull decomposition of `count` points, in which point `i` is in part `part i`.
Each part lies within a class, and the hulls of two parts of different classes do not meet. -/
def IsDCHD (n count : Nat) (p : Nat → Nat → K) (label part : Nat → Nat) : Prop :=
  ∀ i < count, ∀ j < count, label i ≠ label j → ∀ x,
    InHull n p (fun k => k < count ∧ part k = part i) x →
    ¬ InHull n p (fun k => k < count ∧ part k = part j) x

/-! ## Networks: a chain of layers, or a graph -/
inductive Activation | linear | relu | leaky (slope : Rat) | bidirectional
deriving Inhabited, DecidableEq
structure Layer where
  (units : Nat) (weights : Matrix) (bias : Array Rat) (activation : Activation) (doubt : Rat := 0)
deriving Inhabited
def Layer.outputs (l : Layer) : Nat :=
  if l.activation = .bidirectional then 2 * l.units else l.units
def Layer.sums (l : Layer) (n : Nat) (x : Nat → K) (i : Nat) : K :=
  l.weights.apply n x i + ⟦l.bias.nth i⟧
noncomputable def Layer.apply (l : Layer) (n : Nat) (x : Nat → K) (i : Nat) : K :=
  match l.activation with
  | .linear => l.sums n x i
  | .relu => relu (l.sums n x i)
  | .leaky s => ⟦s⟧ * l.sums n x i + (1 - ⟦s⟧) * relu (l.sums n x i)
  | .bidirectional => if i < l.units then relu (l.sums n x i) else relu (-l.sums n x (i - l.units))

structure Axis where (inputs outputs taps stride dilation pad : Nat)
/-- `filters` has a row for each output channel, by input channel of its group and then by taps. -/
structure Convolution where
  (channels groups : Nat) (transposed : Bool) (vertical horizontal : Axis) (filters : Matrix)
/-- The input position that tap `p` joins to the output position `y`, if there is one. -/
def Axis.joined (a : Axis) (transposed : Bool) (y p : Nat) : Option Nat :=
  let x := if transposed then (y + a.pad - p * a.dilation) / a.stride
             else y * a.stride + p * a.dilation - a.pad
  let (near, far) := if transposed then (x, y) else (y, x)
  if x < a.inputs ∧ far + a.pad = near * a.stride + p * a.dilation then some x else none
def Convolution.matrix (c : Convolution) : Matrix :=
  let (V, H, outputs) := (c.vertical, c.horizontal, c.filters.rows.size)
  { scale := c.filters.scale, rows := Array.ofFn (n := outputs * (V.outputs * H.outputs)) fun i =>
    let (o, y, x) :=
      (i / (V.outputs * H.outputs), i % (V.outputs * H.outputs) / H.outputs, i % H.outputs)
    (c.filters.rows.nth o).filterMap fun (t, weight) => do
      let channel := o / (outputs / c.groups) * (c.channels / c.groups) + t / (V.taps * H.taps)
      let row ← V.joined c.transposed y (t % (V.taps * H.taps) / H.taps)
      let column ← H.joined c.transposed x (t % H.taps)
      return (channel * (V.inputs * H.inputs) + (row * H.inputs + column), weight) }

/-- A matrix that multiplies an earlier node. It may be that of a convolution. -/
structure Operand where
  (source : Nat) (weights : Matrix)
  convolution : Option { c : Convolution // weights = c.matrix } := none
instance : Inhabited Operand := ⟨{ source := 0, weights := default }⟩
structure Affine where
  (operands : Array Operand := #[]) (bias : Array Rat := #[]) (roundings : Option Nat := none)
  (roundsOnce : Bool := false) (doubt : Rat := 0)
/-- Node 0 is the input, and each other reads earlier ones. A window lists values of its source. -/
inductive Operation
  | input
  | affine (sums : Affine)
  | rectifier (source : Nat)
  | largest (source : Nat) (windows : Array (Array Nat))
  | curve (source : Nat) (f : Curve)
  | staircase (source : Nat) (f : Staircase)
  | product (source : Nat) (windows : Array (Array Nat))
  | difference (source : Nat) (f : Option Curve)
structure Node where (width : Nat) (operation : Operation := .input)
instance : Inhabited Node := ⟨{ width := 0 }⟩
abbrev Graph := Array Node
def Graph.width (g : Graph) (v : Nat) : Nat := (g.nth v).width
/-- Only a graph with a curve or a staircase asks that the field's functions are `Lawful`. -/
def Graph.NeedsLaws (g : Graph) : Prop :=
  ∃ v source, let own := (g.nth v).operation
    (∃ f, own = .curve source f ∨ own = .difference source (some f)) ∨
      ∃ f, own = .staircase source f
/-- Only an affine node has weights, which may be in doubt, and only it is rounded in a run. -/
def Node.affine? (node : Node) : Option Affine := match node.operation with
  | .affine sums => sums
  | _ => none
def Node.operands (node : Node) : Array Operand := node.affine?.elim #[] (·.operands)
def Node.doubt (node : Node) : Rat := node.affine?.elim 0 (·.doubt)

def Affine.value (node : Affine) (g : Graph) (z : Nat → Nat → K) (i : Nat) : K :=
  ⟦node.bias.nth i⟧ + ∑ k < node.operands.size,
    let a := node.operands.nth k; a.weights.apply (g.width a.source) (z a.source) i
open Classical in
/-- Value `i` of a node, from the values `z` of the other nodes. -/
noncomputable def Graph.exact (g : Graph) (node : Node) (z : Nat → Nat → K) (i : Nat) : K :=
  match node.operation with
  | .input => z 0 i
  | .affine sums => sums.value g z i
  | .rectifier source => relu (z source i)
  | .largest source windows => maxOf (windows.nth i).size fun k => z source ((windows.nth i).nth k)
  | .curve source f => curve f (z source i)
  | .staircase source f => ⟦staircase f (z source i)⟧
  | .product source windows => ∑ k < (windows.nth i).size / 2,
    z source ((windows.nth i).nth (2 * k)) * z source ((windows.nth i).nth (2 * k + 1))
  | .difference source f => let t := z source (2 * i); bend f (t + z source (2 * i + 1)) - bend f t
/-- `t` is a value that the true weights may give: the sum itself, or one within the node's doubt of
it. -/
def Graph.MayBe (g : Graph) (z : Nat → Nat → K) (v i : Nat) (t : K) : Prop :=
  t = g.exact (g.nth v) z i ∨ 0 < (g.nth v).doubt ∧
    ∀ m, 0 ≤ m → (∀ u < v, ∀ j < g.width u, Near (z u j) 0 m) →
      Near t (g.exact (g.nth v) z i) (⟦(g.nth v).doubt⟧ * (1 + m))
/-- The values of node `v` at the input `x`, with the weights as they are listed. -/
noncomputable def Graph.value (g : Graph) (x : Nat → K) (v : Nat) : Nat → K :=
  if v = 0 then x else g.exact (g.nth v) fun u => if u < v then g.value x u else x

/-- A layer as further nodes of a graph. Statements about regions and float runs read a chain so. -/
def Graph.addLayer (g : Graph) (l : Layer) : Graph :=
  let (t, n) := (g.size, l.units)
  let diagonal (signs : Array Int) := signs.flatMap fun s => (Array.range n).map fun i => [(i, s)]
  let affine width (terms : Array (Nat × Matrix)) bias r doubt : Node :=
    ⟨width, .affine { bias, roundings := some r, doubt,
                      operands := terms.map fun (source, weights) => { source, weights } }⟩
  g.push (affine n #[(t - 1, l.weights)] l.bias 4 l.doubt) ++
  match l.activation with
  | .linear => #[]
  | .relu => #[⟨n, .rectifier t⟩]
  | .leaky s => #[⟨n, .rectifier t⟩,
      affine n #[(t, ⟨diagonal #[1], s⟩), (t + 1, ⟨diagonal #[1], 1 - s⟩)] #[] 4 0]
  | .bidirectional => #[affine (2 * n) #[(t, ⟨diagonal #[1, -1], 1⟩)] #[] 0 0,
      ⟨2 * n, .rectifier (t + 1)⟩]

/-! ## Float runs: the model of rounding, which is assumed and not proved -/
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
/-- `y` is what such a run prints, if it rounds the input `x` first and its outputs last. -/
def Graph.Prints (g : Graph) (p : Precision) (x y : Nat → K) : Prop := ∃ z : Nat → Nat → K,
  let Rounds (a b : K) := ∀ m < p.huge, Near a 0 ⟦m⟧ → Near b a ⟦p.once m⟧
  (∀ j < g.width 0, Rounds (x j) (z 0 j)) ∧
  (∀ i < g.width (g.size - 1), Rounds (z (g.size - 1) i) (y i)) ∧
  ∀ v < g.size, 0 < v → ∀ i < g.width v, g.RoundsAt p z v i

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

/-! ## What a certificate is about -/
/-- Labelled points, and a chain of `layers` or else the `nodes` after the input. Either may be
missing. -/
structure Subject where
  (inputs : Nat) (classes : Array String) (labels : Array Nat) (points : Matrix)
  (layers : Array Layer) (nodes : Array Node)
namespace Subject
variable (c : Subject)
def count : Nat := c.labels.size
def graph : Graph := c.layers.foldl Graph.addLayer (#[{ width := c.inputs }] ++ c.nodes)
/-- A *depth* counts layers, or names a node. Depth 0 is the input. -/
def deepest : Nat := if c.layers.size = 0 then c.nodes.size else c.layers.size
def width (depth : Nat) : Nat :=
  if c.layers.size = 0 then c.graph.width depth
  else if depth = 0 then c.inputs
  else (c.layers.nth (depth - 1)).outputs
noncomputable def across (start : Nat) (x : Nat → K) : Nat → Nat → K
  | 0 => x
  | k + 1 => (c.layers.nth (start + k)).apply (c.width (start + k)) (across start x k)
/-- The network's function from the depth `start`, which is 0 in a graph, to `depth`. -/
noncomputable def map (start depth : Nat) (x : Nat → K) : Nat → K :=
  if c.layers.size = 0 then c.graph.value x depth else c.across start x (depth - start)
noncomputable def image (depth i : Nat) : Nat → K := c.map 0 depth (c.points.row i)
noncomputable def output (x : Nat → K) : Nat → K := c.map 0 c.deepest x
def outputs : Nat := c.width c.deepest
end Subject

inductive Selection | classes (list : List Nat) | rows (list : List Nat)
def Subject.Has (c : Subject) (set : Selection) (i : Nat) : Prop :=
  i < c.count ∧ match set with | .classes list => c.labels.nth i ∈ list | .rows list => i ∈ list
def Subject.Hull (c : Subject) (depth : Nat) (set : Selection) : (Nat → K) → Prop :=
  InHull (c.width depth) (c.image depth) (c.Has set)

/-- Inequality `i` is `outputs`ᵢ · y + `inputs`ᵢ · x + `bias`ᵢ ≤ 0, or < 0. A case lists some that
hold at once. -/
structure Cases where
  (outputs inputs : Matrix) (bias : Array Rat) (strict : List Nat) (members : Array (List Nat))
def Cases.Met (q : Cases) (g : Graph) (k : Nat) (x y : Nat → K) : Prop :=
  k < q.members.size ∧ ∀ i ∈ q.members.nth k,
    let level :=
      q.outputs.apply (g.width (g.size - 1)) y i + q.inputs.apply (g.width 0) x i + ⟦q.bias.nth i⟧
    level ≤ 0 ∧ (i ∈ q.strict → level < 0)
def InBox (n : Nat) (lower upper : Array Rat) (x : Nat → K) : Prop :=
  ∀ j < n, ⟦lower.nth j⟧ ≤ x j ∧ x j ≤ ⟦upper.nth j⟧
/-- The inputs within `range`, and within `radius` of the hull of `rows`. A distance in coordinate
`j` counts in units of `scales`ⱼ. -/
structure Neighbourhood where
  (rows : List Nat) (radius : Rat) (euclidean : Bool) (scales : Array Rat)
  range : Option (Array Rat × Array Rat)
def Neighbourhood.Has (b : Neighbourhood) (c : Subject) (x : Nat → K) : Prop :=
  let n := c.graph.width 0
  (∀ ends ∈ b.range, InBox n ends.1 ends.2 x) ∧
  ∃ centre : Nat → K, InHull n c.points.row (· ∈ b.rows) centre ∧
    (∀ j < n, Near (x j) (centre j) ⟦b.radius * b.scales.nth j⟧) ∧
    (b.euclidean → (∑ j < n, (⟦(b.scales.nth j)⁻¹⟧ * (x j - centre j)) ^ 2) ≤
      (⟦b.radius⟧ : K) ^ 2)
inductive Domain | box (lower upper : Array Rat) | around (b : Neighbourhood)
def Domain.Has (c : Subject) (x : Nat → K) : Domain → Prop
  | box lower upper => InBox (c.graph.width 0) lower upper x
  | around b => b.Has c x
/-- The output at `x` has the property `P`: with all true weights, or in the one run `inOrder`. -/
def Graph.Gives (g : Graph) (x : Array Rat) (P : (Nat → K) → Prop) : Option Precision → Prop
  | none => ∀ z, g.IsRun none z → Same (g.width 0) (z 0) (vector x) → P (z (g.size - 1))
  | some p => ∃ printed, g.inOrder p x = some printed ∧ P (vector printed)
/-- Output `own` is larger than each other one of the `n`. -/
def Wins (n own : Nat) (y : Nat → K) : Prop := own < n ∧ ∀ k < n, k ≠ own → y k < y own

def Within (n : Nat) (a b : Nat → K) (e : K) : Prop := ∀ j < n, Near (a j) (b j) e
inductive Measure | euclidean | max | slope (input value : Nat)
/-- A bound on the change of a node, for the change of the input: an upper one if `isMost`. -/
structure Ratio where (node : Nat) (measure : Measure) (isMost : Bool) (bound : Rat)
def Ratio.Compares (r : Ratio) (g : Graph) (x y : Nat → K) : Prop := match r.measure with
  | .slope i _ => (∀ j < g.width 0, j ≠ i → x j = y j) ∧ x i ≤ y i
  | _ => True
def Ratio.Holds (r : Ratio) (g : Graph) (x y : Nat → K) : Prop :=
  let n := g.width 0; let m := g.width r.node; let a := g.value x r.node; let b := g.value y r.node
  match r.measure, r.isMost with
  | .euclidean, true => dist2 m a b ≤ ⟦r.bound⟧ * dist2 n x y
  | .euclidean, false => ⟦r.bound⟧ * dist2 n x y ≤ dist2 m a b
  | .max, true => ∀ e, Within n x y e → Within m a b (⟦r.bound⟧ * e)
  | .max, false => ∀ e, Within m a b (⟦r.bound⟧ * e) → Within n x y e
  | .slope i k, true => b k - a k ≤ ⟦r.bound⟧ * (y i - x i)
  | .slope i k, false => ⟦r.bound⟧ * (y i - x i) ≤ b k - a k

/-- The Gram matrix AᵀA of some units of a layer. -/
def Layer.gram (l : Layer) (units : Array Nat) (i j : Nat) : Rat :=
  ∑ k < units.size, l.weights.entry (units.nth k) i * l.weights.entry (units.nth k) j
/-- The layer's outputs are max(0, t) and max(0, −t), for the sums t of these units. -/
def Layer.TwoSided (l : Layer) (n : Nat) (units : Array Nat) : Prop :=
  l.activation = .bidirectional ∧ units = Array.range l.units ∨
  l.activation = .relu ∧ ∃ partners : Array Nat,
    (units ++ partners).toList.Perm (List.range l.units) ∧ partners.size = units.size ∧
    ∀ k < units.size,
      l.bias.nth (partners.nth k) = -l.bias.nth (units.nth k) ∧
      ∀ j < n, l.weights.entry (partners.nth k) j = -l.weights.entry (units.nth k) j
/-- Q is a product through `rank` dimensions, and has the identity of that size as a factor. -/
def HasRank (n : Nat) (Q : Nat → Nat → Rat) (rank : Nat) : Prop := ∃ B C L R : Nat → Nat → Rat,
  (∀ i < n, ∀ j < n, Q i j = ∑ k < rank, B i k * C k j) ∧
  ∀ a < rank, ∀ b < rank, (∑ i < n, L a i * ∑ j < n, Q i j * R j b) = if a = b then 1 else 0

/-- The bounds of the paper's Theorems 2 to 6 on the hidden layers, given the class of each part. -/
def WithinBounds (number classes : Nat) (owner : Array Nat) (hidden : List Layer) : Bool :=
  let L (k : Nat) : Nat := owner.count k
  let units : Nat := (hidden.map (·.units)).sum
  hidden.all (·.activation = .relu) && match (motive := Nat → Bool) number with
  | 2 => hidden.length = 1 ∧ classes = 2 ∧ (L 0 = 1 ∧ units ≤ L 1 ∨ L 1 = 1 ∧ units ≤ L 0)
  | 3 => hidden.length = 1 ∧ classes = 2 ∧ units ≤ L 0 * L 1
  | 4 => hidden.length = 2 ∧ classes = 2 ∧ units ≤ L 0 * L 1 + max (L 0) (L 1)
  | 5 => hidden.length = 1 ∧ (∀ k < classes, L k = 1) ∧ units ≤ classes * (classes - 1)
  | 6 => hidden.length = 2 ∧ units ≤ ∑ k < classes, L k * (owner.size - L k + 1)
  | _ => false

/-- A logistic regression has a class and a term for each coefficient. Term 0 is 1, and term j + 1
is coordinate j. -/
abbrev Model := Array (Nat × Nat)
def Subject.term (c : Subject) (i t : Nat) : Rat := if t = 0 then 1 else c.points.entry i (t - 1)
/-- How far the score of point `i`'s own class leads that of class `k`, with the coefficients β. -/
def Model.lead (m : Model) (c : Subject) (β : Nat → K) (i k : Nat) : K :=
  let score k := ∑ j < m.size, if (m.nth j).1 = k then β j * ⟦c.term i (m.nth j).2⟧ else 0
  score (c.labels.nth i) - score k
def Model.Improves (m : Model) (c : Subject) (β : Nat → K) : Prop :=
  ∀ i < c.count, ∀ k < c.classes.size, 0 ≤ m.lead c β i k
inductive Estimate | finite | notFinite | rises | falls | eitherWay

/-! ## Statements. Each kind of claim gives one or more of these. -/
inductive Statement
  | separation (depth : Nat) (first second : Selection) (weights : Array Rat) (bias : Rat)
  | overlap (depth : Nat) (first second : Selection)
  | margin (depth : Nat) (first second : Selection) (lower upper : Rat)
  | inputMargin (depth : Nat) (first second : Selection) (weights : Array Rat) (gap lower : Rat)
  | decomposition (depth : Nat) (part owner : Array Nat)
  | lowerBound (classes : List Nat) (together : List (List Nat)) (parts : Nat)
  | errors (depth : Nat) (first second : Selection) (weights : Array Rat) (bias : Rat)
      (wrong : List Nat) (lower : Nat)
  | classDistance (k : Nat) (lower upper : Rat)
  | aliased (weights : Array Rat)
  | separated (m : Model) (beaten : Array (List Nat))
  | estimate (m : Model) (j : Nat) (e : Estimate)
  | classification | vanishes (k : Nat)
  | withinBounds (number : Nat) (part owner : Array Nat)
  | values (inputs outputs : Matrix) | valuesWithin (inputs outputs : Matrix) (error : Rat)
  | leastRatio (node : Nat) (first second : Array Rat) (least : Rat)
  | ratio (start depth : Nat) (first second : Array Rat) (ratio : Rat)
  | distortion (depth : Nat) (set : Selection) (smallest largest : Rat)
  | ray (origin direction : Array Rat) (winner : Nat) (growth : Rat)
  | twoSided (layer : Nat) (units : Array Nat)
  | gram (layer : Nat) (units : Array Nat) (penalty : Rat) (projectorRank rank : Option Nat)
  | spectrum (layer : Nat) (units : Array Nat) (lower upper : Rat)
  | distance (start depth : Nat) (lower upper : Rat)
  | change (layer : Nat) (earlier : Matrix) (bound : Rat) | radius (radii : Array Rat)
  | norm (node operand : Nat) (bound : Rat) | stretch (node : Nat) (bound : Rat)
  | drift (size bound : Rat) | rounding (p : Precision) (row : Nat) (error : Array Rat)
  | outside (row : Nat) (given error : Array Rat) (isOutside : Bool)
  | floatClassification (p : Precision) (except : List Nat)
  | region (d : Domain) (cases : Cases) (p : Option Precision)
  | counterexample (d : Domain) (cases : Cases) (k : Nat) (input : Array Rat) (p : Option Precision)
  | robust (around : Neighbourhood) (own : Nat) (p : Option Precision)
  | broken (around : Neighbourhood) (own : Nat) (input : Array Rat) (p : Option Precision)
  | allPairs (d : Domain) (r : Ratio) | onePair (d e : Domain) (x y : Array Rat) (r : Ratio)

def Statement.Holds (K : Type) [OrderedField K] (c : Subject) : Statement → Prop
  | separation d A B w b => ∀ x : Nat → K,
    (c.Hull d A x → 0 < dot (c.width d) (vector w) x + ⟦b⟧) ∧
      (c.Hull d B x → dot (c.width d) (vector w) x + ⟦b⟧ < 0)
  | overlap d A B => ∃ x : Nat → K, c.Hull d A x ∧ c.Hull d B x
  | margin d A B lower upper =>
    (∀ x y : Nat → K, c.Hull d A x → c.Hull d B y →
      0 < dist2 (c.width d) x y ∧ ⟦lower⟧ ≤ dist2 (c.width d) x y) ∧
    ∃ x y : Nat → K, c.Hull d A x ∧ c.Hull d B y ∧ dist2 (c.width d) x y ≤ ⟦upper⟧
  | inputMargin d A B w gap lower =>
    let Apart (x y : Nat → K) :=
      ⟦gap⟧ ≤ dot (c.width d) (vector w) x - dot (c.width d) (vector w) y
    (∀ x y, c.Hull d A x → c.Hull d B y → Apart x y) ∧
    ∀ x y, Apart (c.map 0 d x) (c.map 0 d y) → ⟦lower⟧ ≤ dist2 (c.width 0) x y
  | decomposition d part owner =>
    IsDCHD (K := K) (c.width d) c.count (c.image d) c.labels.nth part.nth ∧
    (∀ i < c.count, part.nth i < owner.size ∧ owner.nth (part.nth i) = c.labels.nth i) ∧
      ∀ k < owner.size, ∃ i < c.count, part.nth i = k
  | lowerBound classes together parts =>
    ∀ part, IsDCHD (K := K) (c.width 0) c.count (c.image 0) c.labels.nth part →
    (∀ group ∈ together, ∀ i ∈ group, ∀ j ∈ group, part i = part j) →
    ∃ rows : List Nat, parts ≤ rows.length ∧ (∀ i ∈ rows, c.Has (.classes classes) i) ∧
      (rows.map part).Nodup
  | errors d A B w b wrong lower =>
    let Errs w (b : K) i :=
      let t := dot (c.width d) w (c.image d i) + b; c.Has A i ∧ t ≤ 0 ∨ c.Has B i ∧ 0 ≤ t
    (∀ i, Errs (vector w) ⟦b⟧ i → i ∈ wrong) ∧
    ∀ w b, ∃ rows : List Nat, rows.Nodup ∧ lower ≤ rows.length ∧ ∀ i ∈ rows, Errs w b i
  | classDistance k lower upper =>
    let D i j : K := dist2 (c.width 0) (c.points.row i) (c.points.row j)
    let Across i j := i < c.count ∧ j < c.count ∧ c.labels.nth i = k ∧ c.labels.nth j ≠ k
    (∀ i j, Across i j → ⟦lower⟧ ≤ D i j) ∧ ∃ i j, Across i j ∧ D i j ≤ ⟦upper⟧
  | aliased w => (∃ t < c.inputs + 1, w.nth t ≠ 0) ∧
    ∀ i < c.count, (∑ t < c.inputs + 1, w.nth t * c.term i t) = 0
  | separated m beaten => ∀ i < c.count, ∀ k < c.classes.size,
    k ∈ beaten.nth i ↔ ∃ β : Nat → K, m.Improves c β ∧ 0 < m.lead c β i k
  | estimate m j e =>
    let (Up, Down) :=
      (∃ β : Nat → K, m.Improves c β ∧ 0 < β j, ∃ β : Nat → K, m.Improves c β ∧ β j < 0)
    match e with
    | .finite => ¬Up ∧ ¬Down
    | .notFinite => Up ∨ Down
    | .rises => Up ∧ ¬Down
    | .falls => ¬Up ∧ Down
    | .eitherWay => Up ∧ Down
  | classification =>
    c.layers.back?.map (·.activation) = some .linear ∧ c.outputs = c.classes.size ∧
    ∀ i < c.count, ∀ k < c.outputs,
      if k = c.labels.nth i then (0 : K) < c.image c.deepest i k
      else c.image c.deepest i k < (0 : K)
  | vanishes k => ∀ i < c.count, c.labels.nth i = k → ∀ j < c.width 1, c.image 1 i j = (0 : K)
  | withinBounds number part owner =>
    IsDCHD (K := K) (c.width 0) c.count (c.image 0) c.labels.nth part.nth ∧
    (∀ i < c.count, part.nth i < owner.size ∧ owner.nth (part.nth i) = c.labels.nth i) ∧
    (∀ k < owner.size, ∃ i < c.count, part.nth i = k) ∧
    WithinBounds number c.classes.size owner
      (c.layers.toList.take (if number = 3 then 1 else c.layers.size - 1))
  | values X Y => ∀ i < Y.rows.size, Same (K := K) c.outputs (c.output (X.row i)) (Y.row i)
  | valuesWithin X Y error => ∀ i < Y.rows.size, ∀ z : Nat → Nat → K, let g := c.graph
    g.IsRun none z → Same (g.width 0) (z 0) (X.row i) →
    ∀ k < g.width (g.size - 1), Near (z (g.size - 1) k) (Y.row i k) ⟦error⟧
  | leastRatio v x y r =>
    let g := c.graph; let before : K := dist2 (g.width 0) (vector x) (vector y)
    0 < before ∧ ⟦r⟧ * before ≤ dist2 (g.width v) (g.value (vector x) v) (g.value (vector y) v)
  | ratio s d x y r => (0 : K) < dist2 (c.width s) (vector x) (vector y) ∧
    dist2 (K := K) (c.width d) (c.map s d (vector x)) (c.map s d (vector y)) =
      ⟦r⟧ * dist2 (c.width s) (vector x) (vector y)
  | distortion d set smallest largest =>
    let D (d i j : Nat) : K := dist2 (c.width d) (c.image d i) (c.image d j)
    (∀ i j, c.Has set i → c.Has set j → 0 < D 0 i j →
      ⟦smallest⟧ * D 0 i j ≤ D d i j ∧ D d i j ≤ ⟦largest⟧ * D 0 i j) ∧
    ∀ r ∈ [smallest, largest], ∃ i j, c.Has set i ∧ c.Has set j ∧ 0 < D 0 i j ∧
      D d i j = ⟦r⟧ * D 0 i j
  | ray origin direction w growth => w < c.outputs ∧ ∀ t : K, 0 ≤ t → ∀ k < c.outputs, k ≠ w →
    let y := c.output fun j => vector origin j + t * vector direction j
    ⟦growth⟧ * t < y w - y k
  | twoSided l units => (c.layers.nth l).TwoSided (c.width l) units
  | gram l units penalty projectorRank rank =>
    let (n, Q) := (c.width l, (c.layers.nth l).gram units)
    (∑ i < n, ∑ j < n, (Q i j - if i = j then 1 else 0) ^ 2) = penalty ∧
      (∀ r ∈ rank, HasRank n Q r) ∧
    ∀ r ∈ projectorRank, (∑ i < n, Q i i) = (r : Nat) ∧
      ∀ i < n, ∀ j < n, (∑ k < n, Q i k * Q k j) = Q i j
  | spectrum l units lower upper => ∀ x : Nat → K,
    let form := ∑ k < units.size, (c.layers.nth l).weights.apply (c.width l) x (units.nth k) ^ 2
    ⟦lower⟧ * dot (c.width l) x x ≤ form ∧ form ≤ ⟦upper⟧ * dot (c.width l) x x
  | distance s d lower upper => ∀ x y : Nat → K,
    let after := dist2 (c.width d) (c.map s d x) (c.map s d y)
    ⟦lower⟧ * dist2 (c.width s) x y ≤ after ∧ after ≤ ⟦upper⟧ * dist2 (c.width s) x y
  | change l earlier bound => 0 ≤ bound ∧
    (∑ i < earlier.rows.size,
      dist2 (K := K) (c.width l) (earlier.row i) ((c.layers.nth l).weights.row i)) ≤ ⟦bound⟧ ^ 2
  | radius radii => ∀ i < c.count, ∃ own, ∀ x : Nat → K,
    dist2 (c.width 0) x (c.points.row i) < ⟦radii.nth i⟧ ^ 2 → Wins c.outputs own (c.output x)
  | norm v k bound =>
    ∀ x : Nat → K, let a := (c.graph.nth v).operands.nth k; let n := c.graph.width a.source
    0 ≤ bound ∧ (∑ i < c.graph.width v, a.weights.apply n x i ^ 2) ≤ ⟦bound⟧ ^ 2 * dot n x x
  | stretch v bound => 0 ≤ bound ∧ ∀ x y : Nat → K,
    dist2 (c.graph.width v) (c.graph.value x v) (c.graph.value y v) ≤
      ⟦bound⟧ ^ 2 * dist2 (c.graph.width 0) x y
  | drift size bound => ∀ z : Nat → Nat → K, c.graph.IsRun none z →
    (∀ j < c.graph.width 0, Near (z 0 j) 0 ⟦size⟧) →
    ∀ v < c.graph.size, ∀ i < c.graph.width v, Near (z v i) (c.graph.value (z 0) v i) ⟦bound⟧
  | rounding p i error => ∀ y : Nat → K, let g := c.graph; g.Prints p (c.points.row i) y →
    ∀ k < g.width (g.size - 1), Near (y k) (g.value (c.points.row i) (g.size - 1) k) ⟦error.nth k⟧
  | outside i given error isOutside => let g := c.graph; isOutside = false ↔
    ∀ k < g.width (g.size - 1),
      Near (K := K) ⟦given.nth k⟧ (g.value (c.points.row i) (g.size - 1) k) ⟦error.nth k⟧
  | floatClassification p except => ∀ i < c.count, i ∉ except → ∀ y : Nat → K,
    c.graph.Prints p (c.points.row i) y → Wins (c.graph.width (c.graph.size - 1)) (c.labels.nth i) y
  | region d cases p => ∀ z : Nat → Nat → K, c.graph.IsRun p z → d.Has c (z 0) →
    ∀ k, ¬ cases.Met c.graph k (z 0) (z (c.graph.size - 1))
  | counterexample d cases k x p => d.Has (K := K) c (vector x) ∧
    c.graph.Gives (K := K) x (cases.Met c.graph k (vector x)) p
  | robust around own p => ∀ z : Nat → Nat → K, c.graph.IsRun p z → around.Has c (z 0) →
    Wins (c.graph.width (c.graph.size - 1)) own (z (c.graph.size - 1))
  | broken around own x p => around.Has (K := K) c (vector x) ∧
    c.graph.Gives (K := K) x (¬ Wins (c.graph.width (c.graph.size - 1)) own ·) p
  | allPairs d r => ∀ x y : Nat → K, d.Has c x → d.Has c y → r.Compares c.graph x y →
    r.Holds c.graph x y
  | onePair d e x y r => let x : Nat → K := vector x; let y : Nat → K := vector y
    d.Has c x ∧ e.Has c y ∧ ¬ Same (c.graph.width 0) x y ∧ r.Compares c.graph x y ∧
    r.Holds c.graph x y
