import Hullproof.Functions
/-! # Points and networks

This is what all families of claims share. A certificate's numbers are fractions. Everything that it
speaks of, such as a point of a hull or an input of a region, lies in any linearly ordered field
`K`: the reals are one. -/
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
def InBox (n : Nat) (lower upper : Array Rat) (x : Nat → K) : Prop :=
  ∀ j < n, ⟦lower.nth j⟧ ≤ x j ∧ x j ≤ ⟦upper.nth j⟧
/-- Output `own` is larger than each other one of the `n`. -/
def Wins (n own : Nat) (y : Nat → K) : Prop := own < n ∧ ∀ k < n, k ≠ own → y k < y own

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

/-- A matrix that multiplies an earlier node. It may be that of a convolution, so it is held in a
`Thunk`, which works it out only when asked. -/
structure Operand where
  (source : Nat) (unrolled : Thunk Matrix)
  convolution : Option { c : Convolution // unrolled.get = c.matrix } := none
def Operand.weights (a : Operand) : Matrix := a.unrolled.get
def Operand.of (source : Nat) (weights : Matrix) : Operand := { source, unrolled := .pure weights }
instance : Inhabited Operand := ⟨.of 0 default⟩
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
/-- The values of node `v` at the input `x`, with the weights as they are listed. -/
noncomputable def Graph.value (g : Graph) (x : Nat → K) (v : Nat) : Nat → K :=
  if v = 0 then x else g.exact (g.nth v) fun u => if u < v then g.value x u else x

/-- A layer as further nodes of a graph. Statements about regions and float runs read a chain so. -/
def Graph.addLayer (g : Graph) (l : Layer) : Graph :=
  let (t, n) := (g.size, l.units)
  let diagonal (signs : Array Int) := signs.flatMap fun s => (Array.range n).map fun i => [(i, s)]
  let affine width operands bias r doubt : Node :=
    ⟨width, .affine { bias, roundings := some r, doubt, operands }⟩
  g.push (affine n #[.of (t - 1) l.weights] l.bias 4 l.doubt) ++
  match l.activation with
  | .linear => #[]
  | .relu => #[⟨n, .rectifier t⟩]
  | .leaky s => #[⟨n, .rectifier t⟩,
      affine n #[.of t ⟨diagonal #[1], s⟩, .of (t + 1) ⟨diagonal #[1], 1 - s⟩] #[] 4 0]
  | .bidirectional => #[affine (2 * n) #[.of t ⟨diagonal #[1, -1], 1⟩] #[] 0 0,
      ⟨2 * n, .rectifier (t + 1)⟩]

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

end Hullproof
