import Hullproof.Pairs.Segments
import Hullproof.Regions.Domains
/-! `all_pairs` and `one_pair`. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject} {g : Graph}

def readRatio (g : Graph) (claim : Json) : Check { r : Ratio // r.Fits g } := do
  let node ← claim.field "node" (between 1 (g.size - 1))
  let measure ← match ← claim.field "measure" word with
    | "2" => pure Measure.euclidean
    | "inf" => pure .max
    | "slope" =>
      let input ← claim.field "input" (index (g.width 0))
      pure <| Measure.slope input (← claim.field "value" (index (g.width node)))
    | _ => throw "the measure is none of 2, inf and slope"
  let isMost := claim.has "most"
  require (!(isMost && claim.has "least")) "there is both least and most"
  let r : Ratio :=
    ⟨node, measure, isMost, ← claim.field (if isMost then "most" else "least") number⟩
  require (measure matches .slope .. || !claim.has "input" && !claim.has "value" &&
    (isMost || 0 < r.bound)) "a distance has an input or a value, or no bound above 0"
  let ⟨fits⟩ ← need (r.Fits g) "the bound is negative"
  return ⟨r, fits⟩

def Directions.restrict {S T : Run g none → Prop} (D : Directions S) (sub : ∀ w, T w → S w) :
    Directions T :=
  ⟨D.moves, fun K _ x y hx hy => D.fixed K x y (hx.imp fun _ => sub _) (hy.imp fun _ => sub _),
    D.span.map fun rows =>
      ⟨rows.1, fun K _ x y hx hy => rows.2 K x y (hx.imp fun _ => sub _) (hy.imp fun _ => sub _)⟩⟩

/-- Reads the tokens of one branch. -/
def Problem.closePairs (P : Problem g none) (r : Ratio) (fits : r.Fits g)
    (D : Directions P.Region) (pieces : Pieces) :
    (fuel : Nat) → (S : Run g none → Prop) → Branch S → (∀ w, S w → P.Region w) → Convex S →
    (listed : Array (Nat × Nat)) → List ByteArray → Check (Closed (r.HoldsOn S))
  | 0, _, _, _, _, _, _ | _, _, _, _, _, _, [] => throw "it ends before its last branch"
  | fuel + 1, S, b, within, convex, listed, token :: tokens => do
    let (letter, rest) := (peek token 0, afterFirst token)
    match letter with
    | 'd' | 'g' =>
      let ⟨h⟩ ← b.closePairs P.grid r fits (D.restrict within) (letter == 'g') rest
      return (tokens, .now h)
    | 's' | 'h' | 'v' =>
      let ⟨may⟩ ← need r.MaySplit "a lower bound on distances cannot be pieced together"
      let ⟨0, j, level, low, high⟩ ← P.split b letter rest
        | throw "a proof about pairs splits only inputs"
      let (tokens, first) ← closePairs P r fits D pieces fuel _ low (fun w hw => within w hw.1)
        (convex.below j level) listed tokens
      let (tokens, second) ← closePairs P r fits D pieces fuel _ high (fun w hw => within w hw.1)
        (convex.above j level) listed tokens
      return (tokens, (first.and second).imp fun h => .join fits may convex h.1 h.2)
    | 'p' =>
      let k ← wholly readNat rest
      return (tokens, .spawn fun _ =>
        pieces.replay k (closePairs P r fits D pieces fuel S b within convex listed))
    | _ => match ← P.bound b within listed letter rest with
      | .goesOn b listed => closePairs P r fits D pieces fuel S b within convex listed tokens
      | .empty h => return (tokens, .now fun _ _ _ _ ⟨_, hx⟩ => absurd hx (h _))

/-- A point of a hull is its first row plus a combination of the steps to the others. -/
theorem InHull.steps {n first : Nat} {others : Array Nat} {p : Nat → Nat → K} {x : Nat → K}
    (h : InHull n p (· ∈ first :: others.toList) x) : ∃ θ : Nat → K, ∀ j < n,
      x j = p first j + ∑ a < others.size, (p (others.nth a) j - p first j) * θ a := by
  obtain ⟨m, index, weight, ok, one, same⟩ := h
  refine ⟨fun a => ∑ k < m, if others.idxOf (index k) = a then weight k else 0, fun j hj => ?_⟩
  simp only [mul_sum]; rw [sum_comm, same j hj]
  rw [← Lean.Grind.Semiring.mul_one (p first j)]; conv => rhs; lhs; rw [← one, mul_sum]
  rw [← sum_add, Lean.Grind.Semiring.mul_one]; refine sum_ext fun k hk => ?_
  rw [sum_ext (g := fun a => if others.idxOf (index k) = a
    then (p (others.nth a) j - p first j) * weight k else 0) fun _ _ => by clear ok same; grind,
    sum_single]
  have member := (ok k hk).1; clear ok same one
  split <;> rename_i found
  · rw [show others.nth (others.idxOf (index k)) = index k by
      cases others; simp [nth_eq] at found ⊢; simp [found]]
    clear member found; grind
  · rw [(List.mem_cons.1 member).resolve_right fun h => found (by
      cases others; simpa using List.idxOf_lt_length_of_mem h)]
    clear member found; grind

theorem inside_domain {K : Type} [FieldFor c.graph K] {d : Domain} {x : Nat → K}
    (ordered : c.graph.Ordered) :
    Inside (fun w : Run c.graph none => d.Has c (w.z 0)) x ↔ d.Has c x :=
  ⟨fun ⟨_, h⟩ => c.graph.value_zero x ▸ h,
    fun h => ⟨ordered.isRun none x, show d.Has c (c.graph.value x 0) by rwa [c.graph.value_zero]⟩⟩

def Extent.directions {d} (extent : Extent c none d) (ordered : c.graph.Ordered) (withSpan : Bool) :
    Check (Directions fun w : Run c.graph none => d.Has c (w.z 0)) := do
  let plain : Directions fun w : Run c.graph none => d.Has c (w.z 0) :=
    ⟨fun j => extent.lower.nth j < extent.upper.nth j, fun K _ x y hx hy j hj flat => by
      have := extent.inBox K x ((inside_domain ordered).1 hx) j hj
      have := extent.inBox K y ((inside_domain ordered).1 hy) j hj
      have := cast_le K (Rat.not_lt.1 (of_decide_eq_false flat)); clear flat; grind, none⟩
  if !withSpan then return plain
  let lacks := "a span needs the radius 0 around two or more rows"
  match shape : d with
  | .box .. => throw lacks
  | .around b =>
    let first := b.rows.headD 0; let others := b.rows.tail.toArray; let n := c.graph.width 0
    let ⟨flat⟩ ← need (b.radius = 0 ∧ b.rows = first :: others.toList ∧ 0 < others.size) lacks
    let rows := table others.size fun a =>
      Vec.mix n 1 (c.points.dense n (others.nth a)) (-1) (c.points.dense n first)
    return shape ▸ ({ plain with span := some ⟨rows, fun K _ x y hx hy => by
      have steps {x : Nat → K} (h : Inside (fun w : Run c.graph none => d.Has c (w.z 0)) x) :
          ∃ θ : Nat → K, ∀ j < n, x j = c.points.row first j +
            ∑ a < others.size, (c.points.row (others.nth a) j - c.points.row first j) * θ a := by
        obtain ⟨_, centre, hull, near, _⟩ : (Domain.around b).Has c x :=
          shape ▸ (inside_domain ordered).1 h
        refine InHull.steps (InHull.same (flat.2.1 ▸ hull) fun j hj => Near.eq ?_)
        simpa only [flat.1, Rat.zero_mul] using near j hj
      obtain ⟨θ, before⟩ := steps hx; obtain ⟨θ', after⟩ := steps hy
      refine ⟨fun a => θ' a - θ a, fun j (hj : j < n) => ?_⟩
      rw [before j hj, after j hj, size_table, sum_ext (g := fun a =>
        (c.points.row (others.nth a) j - c.points.row first j) * θ' a -
          (c.points.row (others.nth a) j - c.points.row first j) * θ a)
        (f := fun a => (rows.nth a).val j * (θ' a - θ a)) fun a ha => by
          simp only [rows, nth_table _ ha, Vec.val_mix _ _ _ _ hj, Matrix.val_dense _ _ hj,
            ofRat_neg, ofRat_one]
          clear steps before after flat; grind, sum_sub]
      clear steps before after flat; grind⟩ } :
        Directions fun w : Run c.graph none => d.Has c (w.z 0))

def allPairs : Rule := fun {c} given claim => do
  claim.allow "kind box around node measure input value least most span grid proof"
  c.needNetwork
  let d ← given.readDomain claim
  let extent ← d.extent c none
  let ⟨r, fits⟩ ← readRatio c.graph claim
  let span ← claim.optional "span" (oneOf [("rows", ())])
  let P :=
    extent.problem given (given.stagesOn (some (← claim.field "grid" (between 0 60)))) 0 {} #[] []
  have inside {K : Type} [FieldFor c.graph K] {x : Nat → K} :=
    inside_domain (d := d) (x := x) given.ordered
  let pieces ← claim.field "proof" Pieces.read
  let (directions, start) := (← extent.directions given.ordered span.isSome, ← P.start)
  let ⟨h⟩ ← (← pieces.replay 0 <| P.closePairs r fits directions pieces pieces.fuel _ start
    (fun _ => id) (fun _ _ _ _ _ pos small hx hy =>
    inside.2 (.segment pos small (inside.1 hx) (inside.1 hy))) #[]).wait
  return [⟨.allPairs d r, fun K _ x y hx hy => h K x y (inside.2 hx) (inside.2 hy)⟩]

/-- The change of each value is within `radius` of `middle`. -/
def Ratio.testChange (r : Ratio) (g : Graph) (fits : r.Fits g) (x y : Array Rat)
    (middle radius : Nat → Rat) : Test (∀ (K : Type) [OrderedField K],
      (∀ i < g.width r.node,
        Near (K := K) (g.change (vector y) (vector x) r.node i) ⟦middle i⟧ ⟦radius i⟧) →
      r.Compares (K := K) g (vector x) (vector y) ∧ r.Holds (K := K) g (vector x) (vector y)) := do
  let (n, m) := (g.width 0, g.width r.node)
  let moved j := y.nth j - x.nth j
  let most i := (middle i).abs + radius i
  let least i := max ((middle i).abs - radius i) 0
  let fails := "the ratio is beyond the bound"
  have sizes {K : Type} [OrderedField K] {t : K} {i} (h : Near t ⟦middle i⟧ ⟦radius i⟧) :
      0 ≤ (⟦least i⟧ : K) ∧ ⟦least i⟧ ≤ mag t ∧ mag t ≤ ⟦most i⟧ := by
    have := mag_cases t; have := abs_cases K (middle i)
    have := max_cases K ((middle i).abs - radius i) 0
    simp only [least, most, ofRat_add, ofRat_sub, ofRat_zero, Near] at *; grind
  have before (K : Type) [OrderedField K] :
      dist2 (K := K) (g.width 0) (vector x) (vector y) = ⟦∑ j < g.width 0, moved j ^ 2⟧ := by
    rw [dist2_comm]; simp only [dist2, ofRat_sum, ofRat_sq, moved, ofRat_sub, vector]
  have within {K : Type} [OrderedField K] {a b e : K} : Near a b e ↔ mag (b - a) ≤ e := by
    have := mag_cases (b - a); clear sizes before; unfold Near; grind
  have input (K : Type) [OrderedField K] (j) :
      mag (vector (K := K) y j - vector x j) = ⟦(moved j).abs⟧ := by
    rw [← mag_ofRat, ofRat_sub]; rfl
  match measure : r.measure, isMost : r.isMost with
  | .euclidean, true =>
    let ⟨h⟩ ← need
      ((∑ i < g.width r.node, most i ^ 2) ≤ r.bound * ∑ j < g.width 0, moved j ^ 2) fails
    proved fun K _ near => by
      simp only [Compares, Holds, measure, isMost, true_and, before, ← ofRat_mul]
      refine Std.le_trans ?_ (cast_le K h); rw [dist2_comm, ofRat_sum]
      exact sum_le fun i hi => ofRat_sq (K := K) _ ▸ mag_sq (K := K) _ ▸
        sq_le_sq (mag_nonneg _) (sizes (near i hi)).2.2
  | .euclidean, false =>
    let ⟨h⟩ ← need
      (r.bound * (∑ j < g.width 0, moved j ^ 2) ≤ ∑ i < g.width r.node, least i ^ 2) fails
    proved fun K _ near => by
      simp only [Compares, Holds, measure, isMost, true_and, before, ← ofRat_mul]
      refine Std.le_trans (cast_le K h) ?_; rw [dist2_comm, ofRat_sum]
      exact sum_le fun i hi => by
        have := sq_le_sq (sizes (near i hi)).1 (sizes (near i hi)).2.1
        rw [mag_sq] at this; rw [ofRat_sq]; exact this
  | .max, true =>
    let top := largest n fun j => (moved j).abs
    let ⟨h⟩ ← need (0 ≤ r.bound ∧ (∃ j < g.width 0, top ≤ (moved j).abs) ∧
      ∀ i < g.width r.node, most i ≤ r.bound * top) fails
    proved fun K _ near => by
      simp only [Compares, Holds, measure, isMost, true_and]
      intro e close i hi; obtain ⟨j, hj, far⟩ := h.2.1
      refine within.2 (Std.le_trans (sizes (near i hi)).2.2
        (Std.le_trans (cast_le K (h.2.2 i hi)) ?_))
      rw [ofRat_mul]
      exact mul_le_mul (cast_nonneg K h.1)
        (Std.le_trans (cast_le K far) (input K j ▸ within.1 (close j hj)))
  | .max, false =>
    let top := largest m least
    let ⟨h⟩ ← need (0 < r.bound ∧ (∃ i < g.width r.node, top ≤ least i) ∧
      ∀ j < g.width 0, r.bound * (moved j).abs ≤ top) fails
    proved fun K _ near => by
      simp only [Compares, Holds, measure, isMost, true_and]
      intro e close j hj; obtain ⟨i, hi, far⟩ := h.2.1
      refine within.2 (le_of_mul_le (cast_pos K h.1) ?_); rw [input, ← ofRat_mul]
      exact Std.le_trans (cast_le K (Rat.le_trans (h.2.2 j hj) far))
        (Std.le_trans (sizes (near i hi)).2.1 (within.1 (close i hi)))
  | .slope j i, isUpper =>
    let ⟨h⟩ ← need ((∀ k < g.width 0, k ≠ j → x.nth k = y.nth k) ∧ x.nth j ≤ y.nth j ∧
      if isUpper then middle i + radius i ≤ r.bound * moved j
      else r.bound * moved j ≤ middle i - radius i) fails
    proved fun K _ near => by
      have own := near i (by have := fits.2.2; rw [measure] at this; exact this.2)
      refine ⟨by simp only [Compares, measure]
                 exact ⟨fun k hk ne => cast_eq K (h.1 k hk ne), cast_le K h.2.1⟩, ?_⟩
      have le := h.2.2; clear h near sizes before within input fits
      cases isUpper <;> simp only [Holds, measure, isMost] <;> have := cast_le K le <;> clear le <;>
        simp only [ofRat_add, ofRat_sub, ofRat_mul, moved, Near, Graph.change,
          vector] at this own ⊢ <;>
        grind

def onePair : Rule := fun {c} given claim => do
  claim.allow "kind inputs node measure input value least most"
  c.needNetwork
  let g := c.graph
  let ⟨r, fits⟩ ← readRatio g claim
  let #[first, second] ← claim.field "inputs" items | throw "there are not two inputs"
  let read (json : Json) : Check ((x : Array Rat) ×
      { d : Domain // ∀ (K : Type) [OrderedField K], d.Has (K := K) c (vector x) } ×
      { e : Enclosure // ∀ (K : Type) [FieldFor g K],
        e.Has (K := K) (g.width r.node) (g.value (vector x) r.node) }) := do
    json.allow "input box around"
    let x ← json.field "input" (row (g.width 0))
    let d ← given.readDomainOf json x
    if plain : g.Plain r.node then
      return ⟨x, d, .only ((g.run (.of x) r.node).nth r.node), fun _ _ => Enclosure.has_only
        ((g.run_spec given.ordered (by simp [Same.rfl]) plain).2 _ (Nat.le_refl _))⟩
    else
      let ⟨e, h⟩ ← given.stages.encloseValue r.node (.of x)
      return ⟨x, d, e, fun K _ => h K _ (by simp [Same.rfl])⟩
  let ⟨x, ⟨d, inFirst⟩, a, atFirst⟩ ← read first
  let ⟨y, ⟨e, inSecond⟩, b, atSecond⟩ ← read second
  let ⟨differ⟩ ← need (∃ j < g.width 0, x.nth j ≠ y.nth j) "the inputs are the same"
  let ⟨h⟩ ← r.testChange g fits x y (fun i => b.middle.nth i - a.middle.nth i)
    fun i => b.radius.nth i + a.radius.nth i
  return [⟨.onePair d e x y r, fun K _ => ⟨inFirst K, inSecond K,
    fun same => differ.elim fun j ⟨hj, ne⟩ => ne (eq_of_cast (same j hj)), h K fun i hi => by
      have := atFirst K i hi; have := atSecond K i hi
      clear h atFirst atSecond inFirst inSecond differ
      simp only [Near, Graph.change, ofRat_add, ofRat_sub, Vec.ofRat_nth] at *; grind⟩⟩]

end Hullproof
