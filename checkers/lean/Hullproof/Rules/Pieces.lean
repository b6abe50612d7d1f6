import Hullproof.Operations
import Hullproof.Rules.Monomials
import Hullproof.Rules.Slopes
/-! `pieces`: between two nodes, a graph falls into small groups that are linear piece by piece. -/
namespace Hullproof
open Json Cells
variable {K : Type} [OrderedField K] {g : Graph}

/-- Between any two inputs, node `v` has at least `factor` times the squared distance of `u`. -/
def Graph.Keeps (g : Graph) (u v : Nat) (factor : Rat) : Prop :=
  ∀ (K : Type) [FieldFor g K] (x y : Nat → K),
    ⟦factor⟧ * dist2 (g.width u) (g.value x u) (g.value y u) ≤
      dist2 (g.width v) (g.value x v) (g.value y v)

/-- The keys `from` and `factor`, which every proof across several nodes has. -/
def readSpan (v : Nat) (json : Json) : Check (Nat × { factor : Rat // 0 ≤ factor }) := do
  let u ← json.field "from" (between (v - 256) (v - 1))
  let factor ← json.field "factor" number
  let ⟨pos⟩ ← need (0 ≤ factor) "the factor is negative"
  return (u, ⟨factor, pos⟩)

/-- A formula that gives `target` from the values `own` of node `u`. -/
abbrev Spelled (g : Graph) (u : Nat) (own : Array Nat)
    (target : (K : Type) → [OrderedField K] → (Nat → K) → K) :=
  { e : Formula // ∀ (K : Type) [OrderedField K] (x : Nat → K),
    e.eval own.size (fun k => g.value x u (own.nth k)) = target K x }

namespace Spelled
variable {u : Nat} {own : Array Nat}

def terms (unit : (p : Place) → Check (Spelled g u own fun _ _ x => g.value x p.1 p.2))
    (bias : Rat) : (list : Linear) →
    Check (Spelled g u own fun _ _ x => ⟦bias⟧ + list.value (g.value x))
  | [] => return ⟨.constant bias, fun K _ x => by simp [Formula.eval, Linear.value]; grind⟩
  | (p, weight) :: rest => do
    let ⟨a, ha⟩ ← terms unit bias rest
    if zero : weight = 0 then
      return ⟨a, fun K _ x => by simp only [ha, Linear.value, total_cons, zero, ofRat_zero]; grind⟩
    let ⟨b, hb⟩ ← unit p
    return ⟨.plus a weight b, fun K _ x => by
      simp only [Formula.eval, ha, hb, Linear.value, total_cons]; grind⟩

open Classical in
def window {source : Nat} (members : Array Nat)
    (unit : (j : Nat) → Check (Spelled g u own fun _ _ x => g.value x source j)) : (count : Nat) →
    Check (Spelled g u own fun _ _ x => maxOf count fun k => g.value x source (members.nth k))
  | 0 => unit (members.nth 0)
  | 1 => do
    let ⟨a, ha⟩ ← unit (members.nth 0)
    return ⟨a, fun K _ x => by simp [ha, maxOf]⟩
  | last + 1 => do
    let (⟨a, ha⟩, ⟨b, hb⟩) := (← window members unit last, ← unit (members.nth last))
    return ⟨.larger a b, fun K _ x => by
      simp only [Formula.eval, ha, hb, maxOf_succ, relu]; grind⟩

def unit (ordered : g.Ordered) (u : Nat) (own : Array Nat) :
    (fuel v i : Nat) → Check (Spelled g u own fun _ _ x => g.value x v i)
  | 0, _, _ => throw "a node reads a later one"
  | fuel + 1, v, i => do
    if base : v = u then
      let k := own.idxOf i
      let ⟨h⟩ ← need (k < own.size ∧ own.nth k = i) s!"value {i} of node {u} is in another group"
      return ⟨.input k, fun K _ x => by simp [Formula.eval, h, base]⟩
    let ⟨⟨_, inside, hi⟩⟩ ← need (u < v ∧ g.Inner v ∧ i < g.width v) s!"node {v} is before {u}"
    match kind : (g.nth v).operation with
    | .affine node =>
      let ⟨e, h⟩ ← terms (fun p => unit ordered u own fuel p.1 p.2) (node.bias.nth i)
        (.ofRow g node.operands i)
      return ⟨e, fun K _ x => by
        simp only [h, (ordered.laws inside).isLocal.value inside.2 x i hi, Graph.exact, kind,
          Affine.value, Linear.ofRow, Linear.value, total_flatMap, total_range, total_map,
          Matrix.apply_terms]⟩
    | .rectifier _ =>
      let ⟨source, site⟩ ← Rectifier.find g v
      let ⟨e, h⟩ ← unit ordered u own fuel source i
      return ⟨.larger e (.constant 0), fun K _ x => by
        simp only [Formula.eval, h, site.value x i hi, ofRat_zero]; grind⟩
    | .largest source windows =>
      let ⟨e, h⟩ ← window (windows.nth i) (unit ordered u own fuel source) (windows.nth i).size
      return ⟨e, fun K _ x => by
        simp only [h, (ordered.laws inside).isLocal.value inside.2 x i hi, Graph.exact, kind]⟩
    | _ => throw s!"node {v} is not linear piece by piece"
end Spelled

/-- By label, the indices below `n` that have it. -/
def byLabel (count n : Nat) (labels : List Nat) : Check { groups : Array (Array Nat) //
    ∀ (K : Type) [OrderedField K] (f : Nat → K),
      sum n f = ∑ q < count, ∑ k < (groups.nth q).size, f ((groups.nth q).nth k) } := do
  let groups := labels.zipIdx.foldl (fun groups (q, j) => groups.modify q (·.push j))
    (Array.replicate count #[])
  let ⟨h⟩ ← need (((List.range count).flatMap fun q => (groups.nth q).toList).mergeSort =
    List.range n) s!"a list does not have {n} entries"
  return ⟨groups, fun K _ f => by
    rw [← total_range, ← h, total_perm (List.mergeSort_perm ..)]
    simp only [total_flatMap, total_range, total_array]⟩

/-- The formulas of each group. Their squared moves add up to the squared distance at node `v`. -/
def Graph.spelled (ordered : g.Ordered) (u v : Nat) (inputs : Nat → Array Nat) (json : Json) :
    Check (Array (Array Nat) × { formulas : Array (Array Formula) //
      ∀ (K : Type) [OrderedField K] (x y : Nat → K),
        dist2 (g.width v) (g.value x v) (g.value y v) = ∑ q < g.width u,
          ∑ i < (formulas.nth q).size, move (inputs q).size (formulas.nth q)
            (fun k => g.value x u ((inputs q).nth k))
            (fun k => g.value y u ((inputs q).nth k)) i ^ 2 }) := do
  let ⟨outputs, parts⟩ ← byLabel (g.width u) (g.width v) (← json.field "outputs" (list (g.width u)))
  let ⟨formulas, _, h⟩ ← collect (g.width u) fun q _ =>
    collect (outputs.nth q).size fun i _ =>
      Spelled.unit ordered u (inputs q) (v + 1) v ((outputs.nth q).nth i)
  return (outputs, ⟨formulas, fun K _ x y => by
    rw [dist2, parts K]; refine sum_ext fun q hq => sum_congr (h q hq).1.symm fun i hi => ?_
    have own := (h q hq).2 i ((h q hq).1 ▸ hi) K
    rw [move, own x, own y]⟩)

/-- Groups that are alike are tested once. -/
@[inline] def eachKind {α : Type} [Inhabited α] [DecidableEq α] (count : Nat) (kind : Nat → α)
    {P : α → Prop} (test : ∀ a, Test (P a)) : Test (∀ q < count, P (kind q)) := do
  let ⟨h⟩ ← eachOf ((List.range count).map kind).eraseDups test
  proved fun _ hq => h _ (List.mem_eraseDups.2 (List.mem_map_of_mem (List.mem_range.2 hq)))

def stretchByPieces (ordered : g.Ordered) (u v : Nat) (factor : Rat) (json : Json) :
    Test (g.Stretches u v factor) := do
  json.allow "from factor inputs outputs"
  let ⟨inputs, parts⟩ ← byLabel (g.width u) (g.width u) (← json.field "inputs" (list (g.width u)))
  let (_, ⟨formulas, total⟩) ← Graph.spelled ordered u v inputs.nth json
  let ⟨h⟩ ← eachKind (g.width u) (fun q => ((inputs.nth q).size, formulas.nth q))
    fun kind => stretchesAtMost factor kind.1 kind.2
  proved fun K _ x y => by
    rw [total K, dist2, parts K fun j => (g.value x u j - g.value y u j) ^ 2, mul_sum]
    exact sum_le fun q hq => h q hq K _ _

def keptByPieces (ordered : g.Ordered) (u v : Nat) (factor : Rat) (json : Json) :
    Test (g.Keeps u v factor) := do
  json.allow "from factor outputs weights"
  let weights ← json.field "weights" (row (g.width v))
  let (outputs, ⟨formulas, total⟩) ← Graph.spelled ordered u v (#[·]) json
  let ⟨h⟩ ← eachKind (g.width u) (fun q => (formulas.nth q, (outputs.nth q).map weights.nth))
    fun kind => keepsAtLeast factor kind.1 kind.2
  proved fun K _ x y => by
    rw [total K, dist2, mul_sum]; refine sum_le fun q hq => Std.le_trans ?_ (h q hq K _ _)
    rw [dist2, sum_succ, sum_zero, Lean.Grind.AddCommMonoid.zero_add]; exact Std.le_refl _

end Hullproof
