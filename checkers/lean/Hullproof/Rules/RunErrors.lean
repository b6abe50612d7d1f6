import Hullproof.Algebra.Grid
import Hullproof.Algebra.Quadratic
import Hullproof.Check
import Hullproof.Evaluation
/-! How far a float run can be from the exact values, node by node. -/
namespace Hullproof
variable {K : Type} [OrderedField K] {g : Graph} {p : Precision}

/-- The least number of 80 bits that is at least `q`. -/
def shorten (q : Rat) : Rat := if q = 0 then 0 else up (powerAbove q / 2 ^ 80) q
theorem le_shorten (K : Type) [OrderedField K] (q) : (⟦q⟧ : K) ≤ ⟦shorten q⟧ := by
  unfold shorten; split
  · subst q; exact Std.le_refl _
  · exact le_up ..

theorem le_abs (q : Rat) : q ≤ q.abs := by rw [abs_def]; grind

/-- An input `x`, and the values `z` of a run from it that keeps to the model. -/
structure FloatRun (g : Graph) (p : Precision) where
  K : Type
  [field : OrderedField K]
  (x : Nat → K) (z : Nat → Nat → K)
  input : ∀ j < g.width 0, ∀ m < p.huge, Near (x j) 0 ⟦m⟧ → Near (z 0 j) (x j) ⟦p.once m⟧
  nodes : ∀ v < g.size, 0 < v → ∀ i < g.width v,
    if (g.nth v).rectifies.isSome then z v i = g.exact (g.nth v) z i else
    ∀ reach total e, g.Reaches reach z v → Near (g.exact (g.nth v) z i) 0 ⟦total⟧ →
      (g.nth v).sharpAllowance p i ((g.nth v).terms reach i) total = some e →
        Near (z v i) (g.exact (g.nth v) z i) ⟦e⟧
attribute [instance] FloatRun.field
noncomputable def FloatRun.error (w : FloatRun g p) (v i : Nat) : w.K := w.z v i - g.value w.x v i

/-- The runs from the input `x`, or if it is no `point`, from all inputs of at most its
magnitudes. -/
def FloatRun.From (w : FloatRun g p) (x : Vec) (point : Bool) : Prop :=
  ∀ j < g.width 0, Near (w.x j) 0 ⟦(x.nth j).abs⟧ ∧ (point → w.x j = x.val j)

/-- A unit's exact value or a bound on it, its error E, and the part L of that which arises at the
unit. -/
structure Value where (value error own : Rat)
deriving Inhabited
def Value.reach (u : Value) : Rat := u.value.abs + u.error

def linearPart (g : Graph) (node : Node) (d : Nat → Nat → K) (i : Nat) : K :=
  ∑ k < node.operands.size, (node.operands.nth k).weights.apply
    (g.width (node.operands.nth k).source) (d (node.operands.nth k).source) i
/-- What a unit's error inherits from the errors `d` of earlier nodes. -/
def inherited (g : Graph) (v i : Nat) (value : Rat) (d : Nat → Nat → K) : K :=
  match (g.nth v).rectifies with
  | some source => if 0 < value then d source i else 0
  | none => linearPart g (g.nth v) d i

structure Value.Holds (u : Value) (w : FloatRun g p) (point : Bool) (v i : Nat) : Prop where
  size : Near (g.value w.x v i) 0 ⟦u.value.abs⟧
  error : Near (w.error v i) 0 ⟦u.error⟧
  exact : point → g.value w.x v i = ⟦u.value⟧ ∧
    (0 < v → Near (w.error v i) (inherited g v i u.value w.error) ⟦u.own⟧)
theorem Value.Holds.reach {u : Value} {w : FloatRun g p} {point v i} (h : u.Holds w point v i) :
    Near (w.z v i) 0 ⟦u.reach⟧ := by
  have := h.size; have := h.error; simp only [Value.reach, ofRat_add, Near,
    FloatRun.error] at *; grind

/-- The units of the nodes before `v`. -/
abbrev Known (g : Graph) (p : Precision) (x : Vec) (point : Bool) (v : Nat) :=
  { nodes : Array (Array Value) // nodes.size = v ∧
  ∀ w : FloatRun g p, w.From x point → ∀ u < v, ∀ i < g.width u,
    ((nodes.nth u).nth i).Holds w point u i }
abbrev KnownUnit (g : Graph) (p : Precision) (x : Vec) (point : Bool) (v i : Nat) :=
  { u : Value // ∀ w : FloatRun g p, w.From x point → u.Holds w point v i }
abbrev KnownNode (g : Graph) (p : Precision) (x : Vec) (point : Bool) (v : Nat) :=
  { units : Array Value // units.size = g.width v ∧
  ∀ i < g.width v, ∀ w : FloatRun g p, w.From x point → (units.nth i).Holds w point v i }
variable {x : Vec} {point : Bool} {v : Nat}

def inputUnit (i : Nat) (hi : i < g.width 0) : Check (KnownUnit g p x point 0 i) := do
  let ⟨small⟩ ← need ((x.nth i).abs < p.huge) "an input may overflow"
  let error := shorten (p.once (x.nth i).abs)
  return ⟨⟨x.nth i, error, error⟩, fun w h => ⟨by simpa using (h i hi).1, by
    have := (w.input i hi _ small (h i hi).1).mono (le_shorten ..)
    simp only [FloatRun.error, Graph.value_zero, Near, error] at *; clear h; grind,
      fun yes => ⟨by simpa using (h i hi).2 yes, nofun⟩⟩⟩

theorem Near.relu_sub {a b e : K} (h : Near (a - b) 0 e) : Near (relu a - relu b) 0 e := by
  have := relu_cases a; have := relu_cases b; unfold Near at *; grind
theorem Near.relu_zero {a e : K} (h : Near a 0 e) : Near (relu a) 0 e := by
    have := relu_cases a; unfold Near at *; grind
/-- A rectifier passes an error on, or drops it, but for what of it reaches beyond 0. -/
theorem Near.relu_excess {a : K} {s e : Rat} (h : Near (a - ⟦s⟧) 0 ⟦e⟧) :
    Near (relu a - relu ⟦s⟧) (if 0 < s then a - ⟦s⟧ else 0) ⟦max (e - s.abs) 0⟧ := by
  have most := cast_le K (show e - s.abs ≤ max (e - s.abs) 0 by
    grind); have := cast_nonneg K (show 0 ≤ max (e - s.abs) 0 by grind)
  have := relu_cases a; have := relu_cases (⟦s⟧ : K)
  generalize (⟦max (e - s.abs) 0⟧ : K) = excess at *
  split <;> rename_i sign
  · have := cast_pos K sign; rw [Rat.abs_of_nonneg (Rat.le_of_lt sign),
      ofRat_sub] at most; unfold Near at *; grind
  · have := cast_nonpos K (Rat.not_lt.1 sign); rw [Rat.abs_of_nonpos (Rat.not_lt.1 sign), ofRat_sub,
      ofRat_neg] at most; unfold Near at *; grind

def rectifiedUnit (ordered : g.Ordered) (known : Known g p x point v) (inside : v < g.size ∧ 0 < v)
    {source}
    (kind : (g.nth v).rectifies = some source) (i : Nat) (hi : i < g.width v) :
        KnownUnit g p x point v i :=
  let s := (known.1.nth source).nth i
  let excess := max (s.error - s.value.abs) 0
  ⟨if point then ⟨max s.value 0, if 0 < s.value then s.error else excess, excess⟩
      else s, fun w h => by
    have before := (ordered v inside.1 inside.2).1 source kind
    have old : s.Holds w point source i := known.2.2 w h source before.1 i (before.2 ▸ hi)
    have run : w.z v i = relu (w.z source i) := by
      simpa [kind, Graph.exact] using w.nodes v inside.1 inside.2 i hi
    have value : g.value w.x v i = relu (g.value w.x source i) := by
      simpa [kind, Graph.exact] using Graph.value_eq ordered w.x inside.1 inside.2 i hi
    have size := old.size; have error := old.error
    clear_value s; clear before h hi
    cases point with
    | false =>
      refine ⟨value ▸ size.relu_zero, ?_, nofun⟩
      rw [FloatRun.error, run, value]; exact error.relu_sub
    | true =>
      have exact := (old.exact rfl).1
      rw [FloatRun.error, exact] at error
      refine ⟨by rw [value, exact, ← ofRat_relu]; exact Near.abs _, ?_,
                   fun _ => ⟨by simp [value, exact], fun _ => ?_⟩⟩ <;> by_cases pos : 0 < s.value
      · simpa only [if_true, pos, FloatRun.error, run, value, exact] using error.relu_sub
      · simpa only [if_true, pos, if_false, FloatRun.error, run, value, exact,
          excess] using error.relu_excess
      · simpa only [if_true, inherited, kind, Rat.max_def, if_neg (Rat.not_le.2 pos), pos,
          FloatRun.error, run, value, exact, excess] using error.relu_excess
      · simpa only [if_true, inherited, kind, Rat.max_def, if_pos (Rat.not_lt.1 pos), Rat.lt_irrefl,
          if_false, pos, FloatRun.error, run, value, exact, excess] using error.relu_excess⟩

/-- The operands' products with the vectors `of` their nodes, by the weights or by their
magnitudes. -/
def Graph.products (g : Graph) (node : Node) (magnitudes : Bool) (of : Nat → Vec) : Vec :=
  node.operands.size.fold (init := ⟨#[], 1⟩) fun k _ total => let a := node.operands.nth k
    .mix node.width 1 total 1 ((if magnitudes then a.weights.magnitudes else a.weights).mul
      node.width (g.width a.source) (of a.source))
theorem Graph.val_products (g : Graph) (node : Node) (magnitudes of) {i} (hi : i < node.width) :
    (g.products node magnitudes of).val (K := K) i = ∑ k < node.operands.size,
      let a := node.operands.nth k
      (if magnitudes then a.weights.magnitudes else a.weights).apply (g.width a.source)
          (of a.source).val i := by
  unfold products; generalize node.operands.size = m
  induction m with
  | zero => simp [Vec.val, Vec.nth, nth_eq]
  | succ m ih => simp only [Nat.fold_succ, sum_succ, Vec.val_mix _ _ _ _ hi,
      Matrix.val_mul _ _ _ hi, ih, ofRat_one, Lean.Grind.Semiring.one_mul]
theorem near_linearPart {node : Node} (before : g.Before node v) {d : Nat → Nat → K}
    {of : Nat → Vec} {i} (hi : i < node.width)
    (h : ∀ u < v, ∀ j < g.width u, Near (d u j) 0 ((of u).val j)) :
        Near (linearPart g node d i) 0 ((g.products node true of).val i) := by
  rw [g.val_products _ _ _ hi, ← sum_const_zero (n := node.operands.size)]
  exact Near.sum fun k hk => by
    have := (node.operands.nth k).weights.near_apply (h _ (before.2 k hk)) i
    rwa [show Matrix.apply _ _ (fun _ => (0 : K)) i = 0 from dot_zero] at this

def affineUnits (ordered : g.Ordered) (known : Known g p x point v) (inside : v < g.size ∧ 0 < v)
    (kind : (g.nth v).rectifies = none) :
    Check (KnownNode g p x point v) :=
  let column (f : Value → Rat) (u : Nat) := Vec.table (g.width u) fun j => f ((known.1.nth u).nth j)
  let reaches := table v fun u => table (g.width u) fun j => ((known.1.nth u).nth j).reach
  let carried := g.products (g.nth v) true (column (·.error))
  let sums := if point then g.products (g.nth v) false (column (·.value))
                else g.products (g.nth v) true (column (·.reach))
  collect (g.width v) (P := fun i (u : Value) => ∀ w : FloatRun g p, w.From x point →
      u.Holds w point v i) fun i hi =>
    let value := (if point then (g.nth v).bias.nth i else ((g.nth v).bias.nth i).abs) + sums.nth i
    match allowed : (g.nth v).sharpAllowance p i ((g.nth v).terms (fun u => (reaches.nth u).nth) i)
        (value.abs + carried.nth i) with
    | none => throw s!"node {v} may overflow"
    | some e => return ⟨⟨value, shorten (carried.nth i + shorten e), shorten e⟩, fun w h => by
      have old := known.2.2 w h
      have before := ordered v inside.1 inside.2
      have exact (z : Nat → Nat → w.K) : g.exact (g.nth v) z i = ⟦(g.nth v).bias.nth i⟧ +
        linearPart g (g.nth v) z i := by simp only [Graph.exact, kind]; rfl
      have truth := (Graph.value_eq ordered w.x inside.1 inside.2 i hi).trans (exact _)
      have linear : linearPart g (g.nth v) w.error i = linearPart g (g.nth v) w.z i -
          linearPart g (g.nth v) (g.value w.x) i := by
        simp only [linearPart, ← sum_sub]; exact sum_ext fun _ _ => dot_sub
      have inherits : Near (K := w.K) _ 0 (carried.val i) :=
          near_linearPart before (d := w.error) (of := column (·.error)) hi fun u hu j hj => by
        simpa only [column, Vec.val_table _ hj] using (old u hu j hj).error
      have atPoint (yes : point) : g.value w.x v i = ⟦value⟧ := by
        simp only [truth, value, sums, yes, if_true, ofRat_add, Vec.ofRat_nth,
          g.val_products _ _ _ hi]; congr 1
        exact sum_ext fun k hk => Matrix.apply_congr _ (fun j hj => by
          simpa only [column, Vec.val_table _ hj] using ((old _ (before.2 k hk) j hj).exact yes).1)
            i
      have size : Near (g.value w.x v i) 0 ⟦value.abs⟧ := by
        by_cases yes : point
        · rw [atPoint yes]; exact Near.abs _
        · have := (Near.abs ((g.nth v).bias.nth i)).add (near_linearPart before (d := g.value w.x)
            (of := column (·.reach)) hi fun u hu j hj => by
            have := (old u hu j hj).size; have := (old u hu j hj).error.nonneg
            simp only [column, Vec.val_table _ hj, Value.reach, ofRat_add]
            exact Near.mono ‹_›
              (by simpa [Lean.Grind.Semiring.add_zero] using (Lean.Grind.OrderedAdd.add_le_right_iff
              _).1 this))
          rw [Lean.Grind.Semiring.add_zero, ← truth] at this
          refine this.mono (Std.le_trans (Std.le_of_eq ?_) (cast_le _ (le_abs value)))
          simp [value, sums, yes]
      have run := w.nodes v inside.1 inside.2 i hi
      rw [kind, if_neg (by simp), exact] at run
      have run :=
        (run _ _ e (fun u hu j hj => by
          simpa only [reaches, nth_table _ hu, nth_table _ hj] using (old u hu j hj).reach) (by
        simp only [ofRat_add, Vec.ofRat_nth, Near, truth, linear] at size inherits ⊢
        clear_value value carried; clear run old atPoint exact allowed h before ordered; grind)
          allowed).mono (le_shorten ..)
      refine ⟨size, Near.mono ?_ (le_shorten ..), fun yes => ⟨atPoint yes, fun _ => ?_⟩⟩ <;>
        simp only [inherited, kind, linear, ofRat_add, Vec.ofRat_nth, Near] at run inherits ⊢ <;>
          simp only [FloatRun.error, truth] <;>
        clear old atPoint exact allowed h before ordered size <;> clear_value value carried <;>
          grind⟩

def nextUnits (ordered : g.Ordered) (known : Known g p x point v) (hv : v < g.size) :
    Check (KnownNode g p x point v) :=
  match v, known, hv with
  | 0, _, _ => collect (g.width 0) (P := fun i (u : Value) => ∀ w : FloatRun g p, w.From x point →
      u.Holds w point 0 i) inputUnit
  | v + 1, known, hv => match kind : (g.nth (v + 1)).rectifies with
    | none => affineUnits ordered known ⟨hv, by omega⟩ kind
    | some _ => collect _ (P := fun i (u : Value) => ∀ w : FloatRun g p, w.From x point →
        u.Holds w point (v + 1) i) fun i hi =>
      pure (rectifiedUnit ordered known ⟨hv, by omega⟩ kind i hi)

def Known.push (known : Known g p x point v) (units : Array Value)
    (h : ∀ i < g.width v, ∀ w : FloatRun g p, w.From x point → (units.nth i).Holds w point v i) :
        Known g p x point (v + 1) :=
  ⟨known.1.push units, by simp [known.2.1], fun w start u hu i hi => by
    rw [nth_push, known.2.1]; split
    · subst u; exact h i hi w start
    · exact known.2.2 w start u (by omega) i hi⟩

end Hullproof
