import Hullproof.Rules.Given
/-! Claims that are settled by running the network: `classification`, `values`, `ratio` and
`ray`. -/
namespace Hullproof
open Json
variable {K : Type} [OrderedField K] {c : Subject}

def classification : Rule := fun {c} given claim => do
  claim.allow "kind"
  require (c.classes.size > 1) "there are not two classes"
  let ⟨linear⟩ ←
    need (c.layers.back?.map (·.activation) = some .linear) "there is no last layer that is linear"
  let ⟨fits⟩ ← need (c.outputs = c.classes.size) "there is not one output for each class"
  let images ← given.images c.deepest
  let outputs := images.points
  let ⟨h⟩ ← each c.count fun i _ => each c.outputs fun k _ =>
    need (if k = c.labels.nth i then 0 < outputs.entry i k else outputs.entry i k < 0)
      s!"output {k} is {outputs.entry i k} at row {i}"
  return [⟨.classification, fun K _ => ⟨linear, fits, fun i hi k hk => by
    rw [← images.same hi k hk]
    have := h i hi k hk
    split <;> simp_all only [if_true, if_false]
    · exact cast_pos K this
    · exact cast_neg K this⟩⟩]

def valuesWithin : Rule := fun {c} given claim => do
  claim.allow "kind inputs outputs within"
  let g := c.graph
  let m := g.width (g.size - 1)
  let inputs := (← claim.optional "inputs" (rows (g.width 0) none)).getD c.points
  let outputs ← claim.field "outputs" (rows m inputs.rows.size)
  let error ← claim.field "within" number
  let ⟨h⟩ ← each outputs.rows.size (P := fun i => ∀ (K : Type) [FieldFor g K] (z : Nat → Nat → K),
      g.IsRun none z → Same (g.width 0) (z 0) (inputs.row i) →
      ∀ k < m, Near (z (g.size - 1) k) (outputs.row i k) ⟦error⟧) fun i _ => do
    let ⟨e, has⟩ ← within s!"input {i}" <|
      given.stages.enclose (g.size - 1) (inputs.dense (g.width 0) i)
    let listed := outputs.dense m i
    let ⟨close⟩ ← need (∀ k < m, (e.middle.nth k - listed.nth k).abs ≤ error - e.radius.nth k)
      s!"output {i} may differ by more"
    proved fun K _ z run same k hk => by
      rw [← outputs.val_dense i hk]
      refine ((has K z run (same.trans (inputs.same_dense _ i).symm) k hk).trans
        (.of_abs (close k hk))).mono ?_
      rw [ofRat_sub, Vec.ofRat_nth]; clear has close same run; grind
  return [⟨.valuesWithin inputs outputs error, fun K _ i hi => h i hi K⟩]

def values : Rule := fun {c} given claim => do
  c.needNetwork
  if 3 ≤ given.version && claim.has "within" then return ← valuesWithin given claim
  claim.allow "kind inputs outputs"
  let inputs := (← claim.optional "inputs" (rows (c.width 0) none)).getD c.points
  let outputs ← claim.field "outputs" (rows c.outputs inputs.rows.size)
  let ⟨h⟩ ← each outputs.rows.size (P := fun i => ∀ (K : Type) [FieldFor c.graph K],
      Same (K := K) c.outputs (c.output (inputs.row i)) (outputs.row i)) fun i _ => do
    let ⟨y, exact⟩ ←
      c.exactly given.stages ⟨Nat.zero_le c.deepest, fun _ => rfl⟩ (inputs.dense (c.width 0) i)
    let ⟨same⟩ ← need (Vec.dist2 c.outputs y (outputs.dense c.outputs i) ≤ 0) s!"output {i} differs"
    proved fun K _ => (exact K _ (inputs.same_dense _ i)).symm.trans
      ((same_of_dist2 (by simpa [Subject.outputs] using cast_le K same)).trans
        (outputs.same_dense _ i))
  return [⟨.values inputs outputs, fun K _ i hi => h i hi K⟩]

/-- The sum of the squared gaps between two enclosures. -/
def Enclosure.apart (n : Nat) (a b : Enclosure) :
    { least : Rat // ∀ (K : Type) [OrderedField K] (x y : Nat → K), a.Has n x → b.Has n y →
      ⟦least⟧ ≤ dist2 n x y } :=
  let gaps := Vec.table n fun j =>
    max ((a.middle.nth j - b.middle.nth j).abs - (a.radius.nth j + b.radius.nth j)) 0
  ⟨gaps.dot n gaps, fun K _ x y inFirst inSecond => by
    rw [Vec.ofRat_dot, dot_self]; refine sum_le fun j hj => ?_
    have first := inFirst j hj; have second := inSecond j hj
    have size := abs_cases K (a.middle.nth j - b.middle.nth j)
    simp only [gaps, Vec.val_table _ hj, ofRat_relu, ofRat_sub, ofRat_add, Vec.ofRat_nth, Near]
      at first second size ⊢
    generalize (⟦(a.middle.nth j - b.middle.nth j).abs⟧ : K) = s at size ⊢
    have gap := relu_cases (s - (a.radius.val j + b.radius.val j))
    generalize relu (s - _) = r at gap ⊢; clear inFirst inSecond
    rcases Std.le_total (a := y j) (b := x j) with le | le
    · exact sq_le_sq (by grind) (by grind)
    · exact Std.le_trans (sq_le_sq (b := y j - x j) (by grind) (by grind))
        (Std.le_of_eq (by clear first second size gap; grind))⟩

def leastRatio : Rule := fun {c} given claim => do
  claim.allow "kind first second from to least"
  require (c.layers.size = 0) "least is for a graph"
  let n := c.graph.width 0
  let v ← claim.field "from" (between 0 0) *> claim.field "to" (between 1 c.deepest)
  let (x, y) := (← claim.field "first" (row n), ← claim.field "second" (row n))
  let r ← claim.field "least" number
  let before := Vec.dist2 n (.of x) (.of y)
  let ⟨pos⟩ ← need (0 < before) "the two inputs are the same"
  let a ← given.stages.encloseValue v (.of x); let b ← given.stages.encloseValue v (.of y)
  let ⟨after, apart⟩ := a.1.apart (c.graph.width v) b
  let ⟨h⟩ ← need (r * before ≤ after) s!"the ratio may be {after / before}"
  return [⟨.leastRatio v x y r, fun K _ => ⟨by simpa [before] using cast_pos K pos, by
    simpa [before] using Std.le_trans (cast_le K h) (apart K _ _ (a.2 K _ .rfl) (b.2 K _ .rfl))⟩⟩]

def ratio : Rule := fun {c} given claim => do
  if 3 ≤ given.version && claim.has "least" then return ← leastRatio given claim
  claim.allow "kind first second from to ratio"
  let (start, depth) :=
    (← claim.field "from" (between 0 c.deepest), ← claim.field "to" (between 1 c.deepest))
  let ⟨span⟩ ← need (start < depth ∧ (c.layers.size = 0 → start = 0))
    "from is not before to, or not 0 in a graph"
  have span : c.Span start depth := span.imp Nat.le_of_lt id
  let (x, y) :=
    (← claim.field "first" (row (c.width start)), ← claim.field "second" (row (c.width start)))
  let r ← claim.field "ratio" number
  let a ← c.exactly given.stages span (.of x); let b ← c.exactly given.stages span (.of y)
  let before := Vec.dist2 (c.width start) (.of x) (.of y)
  let after := Vec.dist2 (c.width depth) a b
  let ⟨pos⟩ ← need (0 < before) "the two inputs are the same"
  let ⟨h⟩ ← need (after = r * before) s!"the ratio is {after / before}"
  return [⟨.ratio start depth x y r, fun K _ => ⟨by simpa [before] using cast_pos K pos, by
    simpa [before, after, dist2_congr (a.2 K _ .rfl) (b.2 K _ .rfl)] using cast_eq K h⟩⟩]

/-- A value that does not change its sign on the way from `a` through `b` and beyond. -/
theorem relu_along {a b t : K} (ht : 0 ≤ t) (h : 0 ≤ a ∧ a ≤ b ∨ b ≤ a ∧ a ≤ 0) :
    relu (a + t * (b - a)) = relu a + t * (relu b - relu a) := by
  have pos (a : K) (h : 0 ≤ a) : relu a = a := by have := relu_cases a; grind
  have neg (a : K) (h : a ≤ 0) : relu a = 0 := by have := relu_cases a; grind
  rcases h with h | h
  · have := mul_nonneg ht (show 0 ≤ b - a by grind); rw [pos, pos, pos] <;> grind
  · have := mul_nonneg ht (show 0 ≤ a - b by grind); rw [neg, neg, neg] <;> grind

theorem Layer.along (l : Layer) {n} {x p q : Nat → K} {t : K} (ht : 0 ≤ t)
    (h : Same n x fun j => p j + t * (q j - p j))
    (keeps : l.activation ≠ .linear → ∀ i < l.units,
      0 ≤ l.sums n p i ∧ l.sums n p i ≤ l.sums n q i ∨
        l.sums n q i ≤ l.sums n p i ∧ l.sums n p i ≤ 0) :
    Same l.outputs (l.apply n x) fun i => l.apply n p i + t * (l.apply n q i - l.apply n p i) := by
  have sums (i) : l.sums n x i = l.sums n p i + t * (l.sums n q i - l.sums n p i) := by
    have : l.weights.apply n x i = l.weights.apply n p i +
        t * (l.weights.apply n q i - l.weights.apply n p i) := by
      rw [l.weights.apply_congr h]; simp only [Matrix.apply, dot, ← sum_sub, mul_sum, ← sum_add]
      exact sum_ext (by grind)
    simp only [Layer.sums]; grind
  intro i hi
  unfold outputs at hi; unfold apply
  cases e : l.activation <;> simp only [e, reduceCtorEq, if_true, if_false, ne_eq,
    not_false_eq_true, true_implies] at hi keeps <;>
    simp only [sums]
  · exact relu_along ht (keeps i hi)
  · rw [relu_along ht (keeps i hi)]; grind
  · split
    · exact relu_along ht (keeps i ‹_›)
    · rw [← relu_along ht (by have := keeps (i - l.units) (by omega); grind)]; congr 1; grind

def ray : Rule := fun {c} given claim => do
  claim.allow "kind origin direction winner growth"
  let ⟨chain⟩ ← c.needLayers
  let (origin, direction) :=
    (← claim.field "origin" (row (c.width 0)), ← claim.field "direction" (row (c.width 0)))
  let ⟨winner, inside⟩ ← claim.field "winner" (index c.outputs)
  let growth ← claim.field "growth" number
  require (c.outputs > 1 && growth > 0) "there is one output, or no growth"
  let later := Vec.table (c.width 0) fun j => origin.nth j + direction.nth j
  let ⟨keeps⟩ ← each c.deepest fun k _ =>
    let l := c.layers.nth k
    let a := l.levels (c.width k) (c.run 0 k (.of origin))
    let b := l.levels (c.width k) (c.run 0 k later)
    need (l.activation ≠ .linear → ∀ i < l.units, 0 ≤ a.nth i ∧ a.nth i ≤ b.nth i ∨
      b.nth i ≤ a.nth i ∧ a.nth i ≤ 0)
      s!"a unit of layer {k} changes its sign"
  let a := c.run 0 c.deepest (.of origin)
  let b := c.run 0 c.deepest later
  let ⟨leads⟩ ← each c.outputs fun k _ => need (k ≠ winner →
    a.nth k < a.nth winner ∧ growth ≤ (b.nth winner - b.nth k) - (a.nth winner - a.nth k))
    s!"output {k} keeps up"
  return [⟨.ray origin direction winner growth, fun K _ => ⟨inside, fun t ht k hk ne => by
    have run (x : Vec) (d) := c.run_spec (K := K) given.ordered (start := 0) (depth := d)
      (x := x) (.inl chain) .rfl (by omega)
    have along (d) (hd : d ≤ c.deepest) :
      Same (c.width d) (c.map 0 d fun j => vector origin j + t * vector direction j)
        fun i => c.map 0 d (Vec.of origin).val i +
            t * (c.map 0 d later.val i - c.map 0 d (Vec.of origin).val i) := by
      induction d with
      | zero => intro j hj; simp [later, hj]; grind
      | succ d ih =>
        simp only [c.map_next chain, c.width_succ chain]
        refine Layer.along _ ht (ih (by omega)) fun nonlinear i hi => ?_
        simp only [← Layer.val_levels _ (run _ d) hi]
        exact (keeps d hd nonlinear i hi).imp (.imp (cast_nonneg K) (cast_le K))
          (.imp (cast_le K) (cast_nonpos K))
    simp only [Subject.output, along _ (Nat.le_refl _) _ hk, along _ (Nat.le_refl _) _ inside,
      ← run _ _ _ hk, ← run _ _ _ inside]
    have lead := cast_lt K (leads k hk ne).1
    have gain := mul_le_mul ht (cast_le K (leads k hk ne).2)
    simp only [ofRat_sub, Vec.ofRat_nth, a, b] at lead gain; grind⟩⟩]

end Hullproof
