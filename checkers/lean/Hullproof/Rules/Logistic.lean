import Hullproof.Rules.Given
/-! `logistic`: which comparisons can be won, and which coefficients can move, without losing any
comparison. -/
namespace Hullproof.Logistic
open Json
variable {K : Type} [OrderedField K]

/-- The vectors span all that is 0 on `rows`: a form that is 0 on them is 0 on any such β. -/
def Spans (p : Nat) (rows vectors : List Vec) : Prop :=
  ∀ (K : Type) [OrderedField K] (β form : Nat → K),
  (∀ a ∈ rows, dot p a.val β = 0) → (∀ v ∈ vectors, dot p form v.val = 0) → dot p form β = 0

/-- One step of Gaussian elimination. It turns a basis into a basis. -/
def eliminate (p : Nat) {rows : List Vec} (a : Vec) (known : { vectors // Spans p rows vectors }) :
    { vectors // Spans p (a :: rows) vectors } :=
  let ⟨vectors, spans⟩ := known
  let before := vectors.takeWhile (a.dot p · = 0)
  match found : vectors.dropWhile (a.dot p · = 0) with
  | [] => ⟨vectors, fun K _ β form h => spans K β form fun b hb => h b (by simp [hb])⟩
  | pivot :: after =>
    let level := a.dot p pivot
    let reduced (v : Vec) := let r := Vec.mix p 1 v (-a.dot p v / level) pivot; Vec.table p r.nth
    if nonzero : level = 0 then
      ⟨vectors, fun K _ β form h => spans K β form fun b hb => h b (by simp [hb])⟩ else
    ⟨(before ++ after).map reduced, fun K _ β form h zero => by
      have split : vectors = before ++ pivot :: after :=
        found ▸ List.takeWhile_append_dropWhile.symm
      have inverse := cast_eq K (show level⁻¹ * level = 1 from Rat.inv_mul_cancel _ nonzero)
      rw [ofRat_mul, ofRat_one, show (⟦level⟧ : K) = _ from Vec.ofRat_dot ..] at inverse
      have shifted (x : Nat → K) :
          dot p (fun j => form j - dot p form pivot.val * ⟦level⁻¹⟧ * a.val j) x =
            dot p form x - dot p form pivot.val * ⟦level⁻¹⟧ * dot p a.val x := by
        generalize dot p form pivot.val = t
        simp only [dot, mul_sum, ← sum_sub]; exact sum_ext (by grind)
      have := spans K β (fun j => form j - dot p form pivot.val * ⟦level⁻¹⟧ * a.val j)
          (fun b hb => h b (by simp [hb])) fun v hv => by
        rw [shifted]
        by_cases same : v = pivot
        · subst same; clear shifted zero h; grind
        · have := zero (reduced v) (List.mem_map_of_mem (by simpa [split, same] using hv))
          rw [dot_comm, dot_congr (x' := (Vec.mix p 1 v (-a.dot p v / level) pivot).val)
            (fun j hj => Vec.val_table _ hj) .rfl, Vec.dot_mix] at this
          simp only [Rat.div_def, ofRat_mul, ofRat_neg, ofRat_one, Vec.ofRat_dot,
            dot_comm (y := form)] at this
          clear shifted zero h; grind
      rw [shifted, h a (by simp)] at this; clear shifted zero h; grind⟩

def eliminateAll (p : Nat) {rows : List Vec} (known : { vectors // Spans p rows vectors }) :
    (more : List Vec) → { vectors // Spans p (more ++ rows) vectors }
  | [] => known
  | a :: more => eliminate p a (eliminateAll p known more)

def nullSpace (p : Nat) (rows : List Vec) : { vectors // Spans p rows vectors } :=
  let ⟨vectors, spans⟩ := eliminateAll p (rows := []) (more := rows)
    ⟨(List.range p).map (Vec.unit p), fun K _ β form _ zero => sum_eq_zero fun j hj => by
      have := zero (Vec.unit p j) (List.mem_map_of_mem (by simpa))
      rw [dot_comm, Vec.dot_unit hj] at this; rw [this]; grind⟩
  ⟨vectors, rows.append_nil ▸ spans⟩

variable (c : Subject) (m : Model)
/-- Row i · classes + k is the vector of point `i` against class `k`. -/
def comparisons : Matrix := .ofVecs (c.count * c.classes.size) m.size <|
    table (c.count * c.classes.size) fun r =>
  let (i, k) := (r / c.classes.size, r % c.classes.size)
  .table m.size fun j =>
    let sign : Rat :=
      (if (m.nth j).1 = c.labels.nth i then 1 else 0) - if (m.nth j).1 = k then 1 else 0
    if sign = 0 then 0 else sign * c.term i (m.nth j).2
variable {c m}
theorem lead_eq {i k} (hi : i < c.count) (hk : k < c.classes.size) (β : Nat → K) :
    m.lead c β i k = (comparisons c m).apply m.size β (i * c.classes.size + k) := by
  simp only [Model.lead, ← sum_sub]; refine sum_ext fun j hj => ?_
  rw [comparisons, Matrix.row_ofVecs _ (block_lt hi hk) hj, nth_table _ (block_lt hi hk)]
  simp only [Vec.val_table _ hj, block_div i hk, Nat.mul_add_mod_self_right, Nat.mod_eq_of_lt hk]
  rw [show ∀ s t : Rat, (if s = 0 then 0 else s * t) = s * t by grind]; simp; grind
theorem leads_iff (β : Nat → K) (P : K → Prop) :
    (∀ i < c.count, ∀ k < c.classes.size, P (m.lead c β i k)) ↔
      ∀ r < c.count * c.classes.size, P ((comparisons c m).apply m.size β r) := by
  refine ⟨fun h r hr => ?_, fun h i hi k hk => lead_eq hi hk β ▸ h _ (block_lt hi hk)⟩
  have hi := Nat.div_lt_of_lt_mul (Nat.mul_comm .. ▸ hr)
  have hk := Nat.mod_lt r (Nat.pos_of_lt_mul_left hr)
  simpa only [lead_eq hi hk, Nat.div_add_mod'] using h _ hi _ hk
theorem improves_iff (β : Nat → K) : m.Improves c β ↔
    ∀ r < c.count * c.classes.size, 0 ≤ (comparisons c m).apply m.size β r := leads_iff β (0 ≤ ·)

variable (c m)
/-- A sum of comparisons with positive weights. -/
structure PositiveSum where
  (used : List Vec) (value : Vec)
  holds : ∀ (K : Type) [OrderedField K] (β : Nat → K), m.Improves c β →
    0 ≤ dot m.size value.val β ∧ (dot m.size value.val β = 0 → ∀ a ∈ used, dot m.size a.val β = 0)

/-- A list of comparisons, in the format's numbering, as rows. -/
def readRows (json : Json) : Check (Array Nat) := do
  let others := c.classes.size - 1
  return (← json.list (c.count * others)).toArray.map fun n =>
    n / others * c.classes.size + n % others +
      if n % others < c.labels.nth (n / others) then 0 else 1

def readSum (A : { A // A = comparisons c m }) (json : Json) : Check (PositiveSum c m) := do
  json.allow "comparisons weights"
  let rows ← json.field "comparisons" (readRows c)
  let weights ← json.field "weights" (vec rows.size)
  let ⟨h⟩ ← need (∀ k < rows.size, 0 < weights.nth k ∧ rows.nth k < c.count * c.classes.size)
    "a weight is not positive"
  return ⟨(List.range rows.size).map fun k => A.1.dense m.size (rows.nth k),
      A.1.combine rows.size m.size weights rows.nth, fun K _ β improves => by
    have lead (k) (hk : k < rows.size) : 0 ≤ dot m.size β (A.1.row (rows.nth k)) := by
      rw [A.2, dot_comm]; exact (improves_iff β).1 improves _ (h k hk).2
    have term (k) (hk : k < rows.size) :=
      mul_nonneg (Std.le_of_lt (cast_pos K (h k hk).1)) (lead k hk)
    rw [dot_comm, dot_congr .rfl fun _ hj => A.1.val_combine _ _ _ hj, dot_sum]
    refine ⟨sum_nonneg term, fun zero => List.forall_mem_map.2 fun k hk => ?_⟩
    rw [List.mem_range] at hk
    rw [dot_comm, dot_congr .rfl (A.1.same_dense _ _)]
    refine Std.le_antisymm (le_of_mul_le (cast_pos K (h k hk).1) ?_) (lead k hk)
    rw [Lean.Grind.Semiring.mul_zero, ← zero]; exact le_sum term hk⟩

abbrev Improving := { β : Vec // ∀ (K : Type) [OrderedField K], m.Improves (K := K) c β.val }
def improving (A : { A // A = comparisons c m }) (β : Vec) : Check (Improving c m) := do
  let ⟨h⟩ ← each (c.count * c.classes.size) fun r _ =>
    need (0 ≤ A.1.dot m.size β r) s!"a direction is negative at row {r / c.classes.size}"
  return ⟨β, fun K _ => (improves_iff _).2 fun r hr => by simpa [A.2] using cast_nonneg K (h r hr)⟩

/-- No vector that the balance leaves free is 0 on all the `spanning` comparisons. -/
def independent (A : { A // A = comparisons c m }) (balance : PositiveSum c m)
    (cancels : ∀ (K : Type) [OrderedField K] (β : Nat → K), dot m.size balance.value.val β = 0)
    (basis : { vectors // Spans m.size balance.used vectors }) (spanning : List Nat) :
    Test (∀ (K : Type) [OrderedField K], m.Independent K c) := do
  let ⟨left, spans⟩ := eliminateAll m.size basis (spanning.map (A.1.dense m.size))
  let ⟨h⟩ ← need (left.isEmpty ∧ ∀ r ∈ spanning, r < c.count * c.classes.size)
    "the terms are not shown independent"
  proved fun K _ β zero j hj => by
    rw [← Vec.dot_unit hj β]
    refine spans K β _ (List.forall_mem_append.2 ⟨List.forall_mem_map.2 fun r hr => ?_,
      (balance.holds K β fun i hi k hk => Std.le_of_eq (zero i hi k hk).symm).2 (cancels K β)⟩)
      (by simp [List.isEmpty_iff.1 h.1])
    rw [dot_congr (A.1.same_dense _ _) .rfl, A.2]
    exact (leads_iff β (· = 0)).1 zero r (h.2 r hr)

/-- A test that a form is 0 on every improving β. -/
abbrev Vanishing := (form : Vec) → Test (∀ (K : Type) [OrderedField K] (β : Nat → K),
    m.Improves c β → dot m.size form.val β = 0)

/-- `total` is a multiple of coefficient `j` on all improving β, and so fixes its sign. -/
def signOf (vanishes : Vanishing c m) (free : List Vec) (j : { j // j < m.size })
    (total : PositiveSum c m) :
    Check { s : Rat // s ≠ 0 ∧
      ∀ (K : Type) [OrderedField K] (β : Nat → K), m.Improves c β → 0 ≤ ⟦s⟧ * β j } := do
  let some v := free.find? (·.nth j != 0) | throw "the coefficient is finite"
  let s := total.value.dot m.size v / v.nth j
  let ⟨nonzero⟩ ← need (s ≠ 0) "the sum is 0 on the free vectors"
  let ⟨h⟩ ← vanishes (.mix m.size 1 total.value (-s) (Vec.unit m.size j))
  return ⟨s, nonzero, fun K _ β improves => by
    have zero := h K β improves; have := (total.holds K β improves).1
    rw [Vec.dot_mix, Vec.dot_unit j.2, ofRat_one, ofRat_neg] at zero; clear h; grind⟩

/-- What the improving vectors at hand show of a coefficient that is not finite. -/
def moving (sure : ∀ (K : Type) [OrderedField K], m.Independent K c)
    (found : List (Improving c m)) (j : Nat)
    (sign : Option { s : Rat // s ≠ 0 ∧ ∀ (K : Type) [OrderedField K] (β : Nat → K),
      m.Improves c β → 0 ≤ ⟦s⟧ * β j }) : Check (Proved c) := do
  let up : Test (∀ (K : Type) [OrderedField K], ∃ β : Nat → K, m.Improves c β ∧ 0 < β j) := do
    let ⟨h⟩ ← need (∃ β ∈ found, 0 < β.1.nth j) s!"coefficient {j} does not move"
    proved fun K _ => let ⟨β, _, pos⟩ := h; ⟨β.1.val, β.2 K, cast_pos K pos⟩
  let down : Test (∀ (K : Type) [OrderedField K], ∃ β : Nat → K, m.Improves c β ∧ β j < 0) := do
    let ⟨h⟩ ← need (∃ β ∈ found, β.1.nth j < 0) s!"coefficient {j} does not move"
    proved fun K _ => let ⟨β, _, neg⟩ := h; ⟨β.1.val, β.2 K, cast_neg K neg⟩
  match sign, up, down with
  | some ⟨s, nonzero, h⟩, up, down =>
    if pos : 0 < s then
      let ⟨up⟩ ← up
      return ⟨.estimate m j .rises, fun K _ => ⟨sure K, up K, fun ⟨β, improves, neg⟩ => by
        have := h K β improves; have := mul_lt_mul (cast_pos K pos) neg; clear h; grind⟩⟩
    else
      let ⟨down⟩ ← down
      return ⟨.estimate m j .falls, fun K _ => ⟨sure K, fun ⟨β, improves, above⟩ => by
        have := h K β improves; have := mul_lt_mul above (cast_neg K (show s < 0 by grind))
        clear h; grind, down K⟩⟩
  | none, .ok ⟨up⟩, .ok ⟨down⟩ =>
    return ⟨.estimate m j .eitherWay, fun K _ => ⟨sure K, up K, down K⟩⟩
  | none, .ok ⟨up⟩, _ => return ⟨.estimate m j .notFinite, fun K _ => ⟨sure K, .inl (up K)⟩⟩
  | none, _, down =>
    let ⟨down⟩ ← down
    return ⟨.estimate m j .notFinite, fun K _ => ⟨sure K, .inr (down K)⟩⟩

def aliased (terms : List Nat) (json : Json) : Check (Proved c) := do
  let w ← json.row (c.inputs + 1)
  let ⟨nonzero⟩ ← need (∃ t < c.inputs + 1, w.nth t ≠ 0) "an alias is 0"
  let used := (List.range w.size).filter (w.nth · != 0)
  require (used.getLast! ∉ terms && used.dropLast.all (· ∈ terms))
    "an alias does not give one term from those of the model"
  let ⟨h⟩ ← each c.count fun i _ =>
    need ((∑ t < c.inputs + 1, w.nth t * c.term i t) = 0) s!"an alias fails at row {i}"
  return ⟨.aliased w, fun _ _ => ⟨nonzero, h⟩⟩

end Logistic
open Json Logistic

def logistic : Rule := fun {c} _ claim => do
  claim.allow "kind terms aliases baseline directions balance free spanning signs"
  require (c.classes.size > 1) "there are not two classes"
  let terms := (← claim.field "terms" (distinct (c.inputs + 1))).mergeSort
  let aliases ← claim.field "aliases" (all (aliased c terms))
  let baseline ← claim.field "baseline" (index c.classes.size)
  let m : Model :=
    (((List.range c.classes.size).erase baseline).flatMap fun k => terms.map (k, ·)).toArray
  let A : { A // A = comparisons c m } := ⟨_, rfl⟩
  let rows := List.range (c.count * c.classes.size)
  let directions :=
    (← claim.field "directions" (all fun json => json.vec m.size >>= improving c m A)).toList
  let first ← directions.head?.elim (improving c m A ⟨#[], 1⟩) pure
  let leads := table (c.count * c.classes.size) (A.1.dot m.size first)
  require (directions.all fun d => rows.all fun r => (0 < A.1.dot m.size d r) = (0 < leads.nth r))
    "the directions separate different comparisons"
  let free := (← claim.field "free" (all (vec m.size))).toList
  require (free.all fun v => rows.all fun r => 0 < leads.nth r || A.1.dot m.size v r = 0)
    "a free vector is not 0 on a tied comparison"
  let spanning := (← claim.field "spanning" (readRows c)).toList
  let onFree := spanning.map fun r => Vec.of (free.toArray.map (A.1.dot m.size · r))
  require (nullSpace free.length onFree).1.isEmpty
    "spanning does not show the free vectors independent"
  let balance ← claim.field "balance" (readSum c m A)
  let ⟨cancels⟩ ← need (∀ j < m.size, balance.value.nth j = 0) "the balance is not 0"
  have cancels (K : Type) [OrderedField K] (β : Nat → K) : dot m.size balance.value.val β = 0 :=
    sum_eq_zero fun j hj => by rw [Vec.val, cancels j hj, ofRat_zero]; grind
  let ⟨basis, spans⟩ := nullSpace m.size balance.used
  require (basis.length ≤ free.length) "the balance has too low a rank"
  let ⟨sure⟩ ← independent c m A balance cancels ⟨basis, spans⟩ spanning
  let vanishes : Vanishing c m := fun form => do
    let ⟨h⟩ ← need (∀ v ∈ basis, form.dot m.size v = 0) "a form is not 0 on the free vectors"
    proved fun K _ β improves => spans K β _ ((balance.holds K β improves).2 (cancels K β))
      fun v hv => by simpa using cast_eq K (h v hv)
  let ⟨tied⟩ ← each (c.count * c.classes.size) (P := fun r => ¬ 0 < leads.nth r →
    ∀ (K : Type) [OrderedField K] (β : Nat → K),
      m.Improves c β → A.1.apply m.size β r = 0) fun r _ => do
    if won : 0 < leads.nth r then proved (absurd won) else
    let ⟨h⟩ ← vanishes (A.1.dense m.size r)
    proved fun _ K _ β improves => (dot_congr (A.1.same_dense _ _) .rfl).symm.trans (h K β improves)
  let beaten := table c.count fun i => (List.range c.classes.size).filter fun k =>
    0 < leads.nth (i * c.classes.size + k)
  let separated : Proved c := ⟨.separated m beaten, fun K _ => .intro (sure K) fun i hi k hk => by
    simp only [beaten, nth_table _ hi, List.mem_filter, List.mem_range, hk, true_and,
      decide_eq_true_eq, lead_eq hi hk, ← A.2]
    refine ⟨fun won => ⟨first.1.val, first.2 K, by
      simpa [leads, block_lt hi hk] using cast_pos K won⟩, fun ⟨β, improves, won⟩ => ?_⟩
    exact Classical.byContradiction fun lost =>
      Std.lt_irrefl (tied _ (block_lt hi hk) lost K β improves ▸ won)⟩
  let signs ← claim.field "signs" <| all fun json => do
    json.allow "coefficient sum"
    let j ← json.field "coefficient" (index m.size)
    let total ← json.field "sum" (readSum c m A)
    let _ ← signOf c m vanishes free j total
    return (j.1, total)
  -- A direction stays improving if a little of a free vector is added or taken away.
  let nudged ← (free.flatMap fun v => directions.map (v, ·)).flatMapM fun (v, d) => do
    let room := least (rows.filterMap fun r =>
      let own := (A.1.dot m.size v r).abs
      if own = 0 then none else some (A.1.dot m.size d r / own)) id
    [room.1, -room.1].mapM fun t => improving c m A (.mix m.size 1 d t v)
  let estimates ← (List.range m.size).attach.mapM fun ⟨j, hj⟩ => do
    have hj := List.mem_range.1 hj
    match vanishes (Vec.unit m.size j) with
    | .ok ⟨h⟩ => return (⟨.estimate m j .finite, fun K _ => .intro (sure K) <| by
      simp only [Vec.dot_unit hj] at h
      constructor <;> exact fun ⟨β, improves, moves⟩ => Std.lt_irrefl (h K β improves ▸ moves)⟩ :
        Proved c)
    | .error _ =>
      moving c m sure (directions ++ nudged) j
        (← (signs.toList.lookup j).mapM (signOf c m vanishes free ⟨j, hj⟩))
  return (aliases.toList ++ separated :: estimates).reverse

end Hullproof
