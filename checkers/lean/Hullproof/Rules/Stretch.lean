import Hullproof.Rules.Convolution
import Hullproof.Rules.Given
import Hullproof.Rules.Lengths
import Hullproof.Rules.Semidefinite
/-! `norm` and `stretch`: bounds on the linear maps of a graph, and on the paths through it. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject}

def byMagnitudes (A : Matrix) (m n : Nat) (bound : Rat) :
    Test (∀ (K : Type) [OrderedField K], NormBelow (K := K) m n A.row ⟦bound⟧) := do
  let rows := A.magnitudes.mul m n (.table n fun _ => 1)
  let columns := A.magnitudes.combine m n (.table m fun _ => 1)
  let ⟨le⟩ ← need (largest m rows.nth * largest n columns.nth ≤ bound) "the bound is too small"
  proved fun K _ => by
    have ⟨pos, onRows⟩ := largest_spec m rows.nth
    refine (NormBelow.schur (fun i _ j _ => (A.near_magnitudes i j).square) (cast_nonneg K pos)
      (fun i hi => ?_) fun j hj => ?_).mono (ofRat_mul (K := K) .. ▸ cast_le K le)
    · simpa +contextual [rows, hi, Matrix.apply, dot, Lean.Grind.Semiring.mul_one]
        using cast_le K (onRows i hi)
    · simpa +contextual [columns, hj, Lean.Grind.Semiring.one_mul]
        using cast_le K ((largest_spec n columns.nth).2 j hj)

def norm : Rule := fun {c} _ claim => do
  claim.allow (if claim.has "witness" then "kind node operand bound witness"
    else "kind node operand bound squarings")
  let ⟨v, _⟩ ← claim.field "node" (index c.graph.size)
  let ⟨k, _⟩ ← claim.field "operand" (index (c.graph.nth v).operands.size)
  let a := (c.graph.nth v).operands.nth k
  let m := c.graph.width v; let n := c.graph.width a.source
  let bound ← claim.field "bound" number
  let ⟨pos⟩ ← need (0 ≤ bound) "the bound is negative"
  let ⟨h⟩ ← match ← claim.optional "squarings" (between 0 6), a.convolution with
    | some squarings, some convolution => convolution.1.normBelow a.weights m n squarings bound
    | some _, none => throw "only a convolution has squarings"
    | none, _ =>
      if claim.has "witness"
      then claim.field "witness" (normBelow a.weights m n (bound ^ 2) (m < n))
      else byMagnitudes a.weights m n (bound ^ 2)
  return [⟨.norm v k bound, fun K _ x => ⟨pos, ofRat_sq (K := K) _ ▸ h K x⟩⟩]

/-- The least bound for which an earlier claim proves a statement. -/
@[inline] def Given.best (given : Given c) (statement : Rat → Statement)
    (boundOf : (s : Statement) → Option { bound // s = statement bound }) :
    Option { bound // ∀ (K : Type) [FieldFor c.graph K], (statement bound).Holds K c } :=
  given.facts.foldl (init := none) fun best fact => match boundOf fact.statement with
    | some ⟨bound, same⟩ => if best.all (bound < ·.1) then some ⟨bound, same ▸ fact.holds⟩ else best
    | none => best

theorem stretch_holds {v bound} (pos : 0 ≤ bound) :
    (∀ (K : Type) [FieldFor c.graph K], (Statement.stretch v bound).Holds K c) ↔
      c.graph.Stretches 0 v (bound ^ 2) := by
  simp only [Graph.Stretches, Statement.Holds, Says.stretch, Graph.value_zero, ofRat_sq]
  exact ⟨fun h K _ => (h K).2, fun h K _ => ⟨pos, h K⟩⟩

def Given.stretch (given : Given c) (v : Nat) : Check (Stretch c.graph v) := do
  if input : v = 0 then
    return ⟨1, by decide, fun K _ x y => by
      simp [input, Lean.Grind.Semiring.one_pow, Lean.Grind.Semiring.one_mul]⟩ else
  if let some ⟨bound, h⟩ := given.best (.stretch v)
      fun | .stretch u bound => if h : u = v then some ⟨bound, by rw [h]⟩ else none | _ => none then
    let ⟨pos⟩ ← need (0 ≤ bound) "a stretch is negative"
    return ⟨bound, pos, (stretch_holds pos).1 h⟩
  let ⟨inside⟩ ← need (c.graph.Inner v) s!"there is no node {v}"
  match (given.ordered.laws inside).keepsStretch () with
  | some ⟨source, _, kept⟩ =>
    let ⟨bound, pos, before⟩ ← given.stretch source
    return ⟨bound, pos, before.trans kept (by decide) (Std.le_of_eq (Rat.one_mul _))⟩
  | none => throw s!"no earlier claim bounds the stretch of node {v}"

def Given.norm (given : Given c) (v k : Nat) :
    Check (Norm c.graph (c.graph.width v) ((c.graph.nth v).operands.nth k)) := do
  let some ⟨norm, h⟩ := given.best (.norm v k) fun
      | .norm u j bound => if h : u = v ∧ j = k then some ⟨bound, by rw [h.1, h.2]⟩ else none
      | _ => none
    | throw s!"no earlier claim bounds the norm of operand {k}"
  return ⟨norm, h⟩

/-- A value's change, in those of its operands if `expand` is set and the node is affine. -/
def Graph.linear (g : Graph) (expand : Bool) (v i : Nat) : Linear :=
  if expand ∧ g.Inner v ∧ (g.nth v).affine?.isSome then .ofRow g (g.nth v).operands i
  else [((v, i), 1)]
theorem Graph.value_linear {g : Graph} (ordered : g.Ordered) (expand) {v i} (hi : i < g.width v)
    (x y : Nat → K) : (g.linear expand v i).value (g.change x y) = g.change x y v i := by
  unfold linear; split <;> rename_i h
  · obtain ⟨node, found⟩ := Option.isSome_iff_exists.1 h.2.2
    have kind : (g.nth v).operation = .affine node := by
      unfold Node.affine? at found; split at found <;> simp_all
    simp only [Affine.change_eq kind (ordered.laws h.2.1).isLocal h.2.1.2 hi, linearPart,
      Node.operands, found, Option.elim, Linear.ofRow, Linear.value, total_flatMap, total_range,
      total_map, Matrix.apply_terms]
  · simp [Linear.value]; grind

def Given.through (given : Given c) (v : Nat) (bound : Rat) (json : Json) :
    Test (∀ (K : Type) [FieldFor c.graph K] (x y : Nat → K),
      dist2 (c.graph.width v) (c.graph.value x v) (c.graph.value y v) ≤
          ⟦bound⟧ ^ 2 * dist2 (c.graph.width 0) x y) := do
  json.allow "rectifier multipliers factor"
  let g := c.graph
  let ⟨z, _⟩ ← json.field "rectifier" (index v)
  let ⟨t, rectifier⟩ ← Rectifier.find g z
  let multipliers ← json.field "multipliers" (row (g.width z))
  let factor ← json.field "factor" number
  let ⟨⟨pos, nonneg⟩⟩ ←
    need (0 ≤ factor ∧ ∀ i < g.width z, 0 ≤ multipliers.nth i) "a number is negative"
  require (g.nth v).affine?.isSome "the node is not affine"
  let source := g.linear ((g.nth v).operands.all (·.source != t)) t
  let used := (List.range (g.width v)).flatMap (g.linear true v) ++
    (List.range (g.width z)).flatMap source
  let bases := ((List.range g.size).filter fun u => u != z && used.any (·.1.1 == u)).toArray
  let ⟨form⟩ ← dominant <|
    ((List.range bases.size).flatMap fun k => (List.range (g.width (bases.nth k))).map fun j =>
      ⟨(bases.nth k, j), (bases.nth k, j), factor⟩) ++
    ((List.range (g.width v)).flatMap fun i => Linear.times (-1) (g.linear true v i)
      (g.linear true v i)) ++
    (List.range (g.width z)).flatMap fun i => Linear.times (-multipliers.nth i) [((z, i), 1)]
      (((z, i), -1) :: source i)
  let ⟨stretches, _, onBases⟩ ← collect bases.size (P := fun k (s : Rat) =>
      ∀ (K : Type) [FieldFor c.graph K], (Statement.stretch (bases.nth k) s).Holds K c) fun k _ =>
    (fun ⟨s, pos, h⟩ => ⟨s, (stretch_holds pos).2 h⟩) <$> given.stretch (bases.nth k)
  let ⟨enough⟩ ←
    need (factor * (∑ k < bases.size, stretches.nth k ^ 2) ≤ bound ^ 2) "the bound is too small"
  proved fun K _ x y => by
    have form := form K (g.change x y)
    simp only [total_append, total_flatMap, total_range, total_map, Linear.total_times] at form
    have first := sum_le fun k hk => mul_le_mul (cast_nonneg K pos) ((onBases k hk K).2 x y)
    have enough := mul_le_mul (dist2_nonneg (n := c.graph.width 0) (x := x) (y := y))
      (cast_le K enough)
    rw [← mul_sum, ← mul_sum, ← sum_mul] at first
    simp only [ofRat_mul, ofRat_sum, ofRat_sq] at enough
    have third := sum_le (n := g.width z) (g := fun _ => 0) (f := fun i =>
        ⟦-multipliers.nth i⟧ * (Linear.value [((z, i), 1)] (g.change x y) *
          Linear.value (((z, i), -1) :: source i) (g.change x y))) fun i hi => by
      have own (x : Nat → K) := rectifier.value x i hi
      have sector :=
        mul_nonneg (cast_nonneg K (nonneg i hi)) (relu_sector (g.value x t i) (g.value y t i))
      have : Linear.value (source i) (g.change x y) = _ :=
        Graph.value_linear given.ordered _ (show i < g.width t from rectifier.same ▸ hi) x y
      unfold Linear.value at this ⊢; simp only [total_cons, total_nil, this]
      simp only [Graph.change, own, ofRat_neg, ofRat_one, g] at sector ⊢
      clear this own form first enough onBases nonneg; grind
    rw [sum_const_zero] at third
    rw [sum_ext (n := g.width v) (g := fun i => -(g.value x v i - g.value y v i) ^ 2) fun i hi => by
        rw [Graph.value_linear given.ordered _ hi, ofRat_neg, ofRat_one, Graph.change,
          Lean.Grind.Ring.neg_mul, Lean.Grind.Semiring.one_mul, Lean.Grind.Semiring.pow_two],
      sum_neg, sum_ext (n := bases.size) (g := fun k => ⟦factor⟧ * dist2 (g.width (bases.nth k))
          (g.value x (bases.nth k)) (g.value y (bases.nth k))) fun k _ => by
        rw [dist2_eq, dot, mul_sum]; rfl, ← mul_sum, ← dist2] at form
    clear onBases nonneg; clear_value bases source; simp only [g] at *; grind

/-- A node's squared stretch, from that of a node further back and a factor between the two. -/
def Given.beyond (given : Given c) {u v factor} (across : c.graph.Stretches u v factor) :
    Check { square // c.graph.Stretches 0 v square } := do
  let ⟨_, _, before⟩ ← given.stretch u
  let ⟨pos⟩ ← need (0 ≤ factor) "the factor is negative"
  return ⟨_, before.trans across pos Rat.le_refl⟩

def Given.squaredStretch (given : Given c) {v} (inside : c.graph.Inner v) (claim : Json) :
    Check { square // c.graph.Stretches 0 v square } := do
  if claim.has "pieces" then
    let (u, ⟨factor, _⟩) ← claim.field "pieces" (readSpan v)
    given.beyond (← claim.field "pieces" (stretchByPieces given.ordered u v factor)).down
  else if claim.has "linear" then
    let (u, ⟨factor, pos⟩) ← claim.field "linear" (readSpan v)
    given.beyond (← claim.field "linear" (stretchOfProduct given.ordered u v factor pos)).down
  else if let .ok ⟨_, site⟩ := Curve.find c.graph v .sqrt then
    given.beyond (← stretchOfLengths given.ordered site).2
  else (given.ordered.laws inside).stretch given.stretch (given.norm v)

def stretch : Rule := fun {c} given claim => do
  let later := ["pieces", "linear"].find? fun key => 3 ≤ given.version && claim.has key
  claim.allow s!"kind node bound {later.getD "through"}"
  let v ← claim.field "node" (between 1 c.graph.size)
  let bound ← claim.field "bound" number
  let ⟨⟨inside, pos⟩⟩ ←
    need ((v < c.graph.size ∧ 0 < v) ∧ 0 ≤ bound) "there is no such node, or the bound is negative"
  if let some ⟨h⟩ ← claim.optional "through" (given.through v bound) then
    return [⟨.stretch v bound, fun K _ => ⟨pos, h K⟩⟩]
  let ⟨square, h⟩ ← given.squaredStretch inside claim
  let ⟨le⟩ ← need (square ≤ bound ^ 2) s!"the earlier claims give the square {square}"
  return [⟨.stretch v bound, (stretch_holds pos).2 fun K _ x y =>
    Std.le_trans (h K x y) (mul_le_mul_right dist2_nonneg (cast_le K le))⟩]

end Hullproof
