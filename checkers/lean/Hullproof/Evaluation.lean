import Hullproof.Batches
import Hullproof.Operations
/-! The values of a network at an input of fractions. -/
namespace Hullproof
variable {K : Type} [OrderedField K]

def Layer.levels (l : Layer) (n : Nat) (x : Vec) : Vec :=
  .mix l.units 1 (l.weights.mul l.units n x) 1 (.of l.bias)
theorem Layer.val_levels (l : Layer) {n i} {x : Vec} {y : Nat → K} (h : Same n x.val y)
    (hi : i < l.units) : (l.levels n x).val i = l.sums n y i := by
  simp [levels, sums, hi, l.weights.apply_congr h]; grind

def Layer.activate (l : Layer) (t : Vec) : Vec :=
  match l.activation with
  | .linear => t
  | .relu => t.relu l.units
  | .leaky s => .mix l.units s t (1 - s) (t.relu l.units)
  | .bidirectional => (t.mirrored l.units).relu (2 * l.units)
theorem Layer.activate_spec (l : Layer) {n} {t : Vec} {y : Nat → K}
    (h : ∀ i < l.units, t.val i = l.sums n y i) :
    Same l.outputs (l.activate t).val (l.apply n y) := by
  intro i hi
  unfold outputs at hi; unfold activate apply
  cases e : l.activation <;> simp [e] at hi <;> simp [hi, h]
  rw [Vec.val_mirrored _ hi]; split <;> rw [h _ (by omega)]
def Layer.run (l : Layer) (n : Nat) (x : Vec) : Vec := l.activate (l.levels n x)
theorem Layer.run_spec (l : Layer) {n} {x : Vec} {y : Nat → K} (h : Same n x.val y) :
    Same l.outputs (l.run n x).val (l.apply n y) :=
  l.activate_spec fun _ => l.val_levels h

theorem Graph.value_eq {g : Graph} (ordered : g.Ordered) (x : Nat → K) {v} (hv : v < g.size)
    (pos : 0 < v) : Same (g.width v) (g.value x v) (g.exact (g.nth v) (g.value x)) :=
  (ordered.laws ⟨hv, pos⟩).isLocal.value pos x

/-- The values of the nodes up to `last`, if none of them is enclosed. -/
def Graph.run (g : Graph) (x : Vec) : (last : Nat) → Array Vec
  | 0 => #[x]
  | v + 1 => let z := g.run x v; z.push ((g.kind (v + 1)).step z)
theorem Graph.width_beyond {g : Graph} {v} (h : g.size ≤ v) : g.width v = 0 := by
  simp [width, nth_eq, h]; rfl
theorem Graph.run_spec {g : Graph} (ordered : g.Ordered) {x : Vec} {y : Nat → K}
    (h : Same (g.width 0) x.val y) {last} (plain : g.Plain last) :
    (g.run x last).size = last + 1 ∧
      ∀ v ≤ last, Same (g.width v) ((g.run x last).nth v).val (g.value y v) := by
  induction last with
  | zero => simpa [run, nth_eq] using h
  | succ last ih =>
    replace ih := ih fun v hv => plain v (by omega)
    refine ⟨by simp [run, ih.1], fun v hv => ?_⟩
    simp only [run, nth_push, ih.1]; split
    · subst v
      by_cases inside : last + 1 < g.size
      · have laws := ordered.laws ⟨inside, by omega⟩
        exact Same.trans (Same.trans (laws.step_spec (plain _ (Nat.le_refl _)) K _)
          (laws.isLocal K _ _ fun u hu => ih.2 u (by omega)))
          (value_eq ordered y inside (by omega)).symm
      · rw [width_beyond (by omega)]; nofun
    · exact ih.2 v (by omega)

/-- The values at `depth` are fractions that `run` finds. -/
abbrev Subject.Plain (c : Subject) (depth : Nat) : Prop := c.layers.size ≠ 0 ∨ c.graph.Plain depth
def Subject.runAcross (c : Subject) (start : Nat) (x : Vec) : Nat → Vec
  | 0 => x
  | k + 1 => (c.layers.nth (start + k)).run (c.width (start + k)) (c.runAcross start x k)
def Subject.run (c : Subject) (start depth : Nat) (x : Vec) : Vec :=
  if c.layers.size = 0 then (c.graph.run x depth).nth depth else c.runAcross start x (depth - start)
theorem Subject.width_succ {c : Subject} (chain : c.layers.size ≠ 0) (k) :
    c.width (k + 1) = (c.layers.nth k).outputs := by
  simp only [width, if_neg chain]; simp
theorem Subject.map_succ {c : Subject} (chain : c.layers.size ≠ 0) (s k) (x : Nat → K) :
    c.map s (s + k + 1) x = (c.layers.nth (s + k)).apply (c.width (s + k)) (c.map s (s + k) x) := by
  simp only [map, if_neg chain, Nat.add_assoc, Nat.add_sub_cancel_left, across]
theorem Subject.map_self {c : Subject} (chain : c.layers.size ≠ 0) (s) (x : Nat → K) :
    c.map s s x = x := by
  simp only [map, if_neg chain, Nat.sub_self, across]
theorem Subject.map_next {c : Subject} (chain : c.layers.size ≠ 0) (k) (x : Nat → K) :
    c.map 0 (k + 1) x = (c.layers.nth k).apply (c.width k) (c.map 0 k x) := by
  simpa only [Nat.zero_add] using c.map_succ chain 0 k x
theorem Subject.map_layer {c : Subject} (chain : c.layers.size ≠ 0) (k) (x : Nat → K) :
    c.map k (k + 1) x = (c.layers.nth k).apply (c.width k) x := by
  simpa only [Nat.add_zero, c.map_self chain] using c.map_succ chain k 0 x
@[simp] theorem Subject.map_zero (c : Subject) (x : Nat → K) : c.map 0 0 x = x := by
  simp [map, across]
theorem Subject.run_spec {c : Subject} (ordered : c.graph.Ordered) {start depth} {x : Vec}
    {y : Nat → K} (plain : c.Plain depth)
    (h : Same (c.width start) x.val y) (span : start ≤ depth ∧ (c.layers.size = 0 → start = 0)) :
    Same (c.width depth) (c.run start depth x).val (c.map start depth y) := by
  by_cases chain : c.layers.size = 0
  · simp only [run, map, width, if_pos chain, span.2 chain] at h ⊢
    exact (Graph.run_spec ordered h (plain.resolve_left (· chain))).2 depth (by omega)
  · obtain ⟨k, rfl⟩ := Nat.exists_eq_add_of_le span.1
    simp only [run, map, if_neg chain, Nat.add_sub_cancel_left]; clear span plain
    induction k with
    | zero => exact h
    | succ k ih => rw [← Nat.add_assoc, width_succ chain]; exact Layer.run_spec _ ih

/-- The images of the first `count` points at a depth of a chain. -/
structure PackedImages (c : Subject) (count depth : Nat) where
  (P : Packing count) (batch : Batch)
  holds : ∀ (K : Type) [OrderedField K], batch.Is (K := K) P (c.width depth) (c.image depth)

namespace PackedImages
variable {c : Subject} {count depth : Nat}
def points (c : Subject) (count most : Nat) : PackedImages c count 0 :=
  let P := Packing.of count most
  ⟨P, .of P (c.width 0) c.points, fun _ _ =>
    (Batch.is_of _ _ _).same fun _ => by simp [Subject.image, Same.rfl]⟩
/-- With lanes that have room for `most`. -/
def widened (X : PackedImages c count depth) (most : Nat) : PackedImages c count depth :=
  if most < 2 ^ X.P.top then X else
  let P := Packing.of count most
  ⟨P, X.batch.repacked X.P P (c.width depth), fun K _ => (X.holds K).repacked P⟩
def next (X : PackedImages c count depth) (chain : c.layers.size ≠ 0) :
    PackedImages c count (depth + 1) :=
  ⟨X.P, X.batch.layer X.P (c.width depth) (c.layers.nth depth), fun K _ => by
    rw [c.width_succ chain]
    exact ((X.holds K).layer _).same fun _ => by
      simp only [Subject.image, c.map_next chain]; exact .rfl⟩
end PackedImages

/-- Those of each depth, computed when first needed. -/
inductive Depths (c : Subject) (count : Nat) : Nat → Type
  | input (own : Thunk (PackedImages c count 0)) : Depths c count 0
  | layer {depth} (before : Depths c count depth) (own : Thunk (PackedImages c count (depth + 1))) :
    Depths c count (depth + 1)

namespace Depths
variable {c : Subject} {count : Nat}
def last : {depth : Nat} → Depths c count depth → Thunk (PackedImages c count depth)
  | _, input own | _, layer _ own => own
def get? (depth : Nat) {n} (all : Depths c count n) : Option (PackedImages c count depth) :=
  if same : n = depth then some (same ▸ all.last.get) else
  match all with | input _ => none | layer before _ => before.get? depth

/-- Layer `k` is worked in lanes with room for `room`ₖ. -/
def within (c : Subject) (chain : c.layers.size ≠ 0) (count : Nat) (room : Array Nat) :
    (depth : Nat) → Depths c count depth
  | 0 => input (.mk fun _ => .points c count (room.nth 0))
  | k + 1 =>
    let before := within c chain count room k
    layer before (.mk fun _ => (before.last.get.widened (room.nth k)).next chain)

/-- A pass without points finds how large each layer's values may be. The last hidden one gets room
for a hyperplane of 64-bit weights. A layer takes the wider lanes of the next, unless its products
would then cost more than packing its outputs anew, which is as dear as 400 words for each. -/
def of (c : Subject) (chain : c.layers.size ≠ 0) : Depths c c.count c.deepest :=
  let sizes := within c chain 0 #[] c.deepest
  let room := (List.range c.deepest).foldr (init := []) fun k later =>
    let l := c.layers.nth k
    let most (depth : Nat) := (sizes.get? depth).elim 0 (·.batch.most)
    let own := max (most k) (most (k + 1) <<< if k + 2 = c.deepest then 64 else 0)
    let wide := max own (later.headD 0)
    let terms := l.weights.rows.foldl (· + ·.length) 0
    (if terms * (wide.log2 - own.log2) ≤ 64 * 400 * l.outputs then wide else own) :: later
  within c chain c.count room.toArray c.deepest
end Depths

/-- The points' images at one depth. -/
structure Evaluated (c : Subject) (depth : Nat) where
  values : Matrix
  same : ∀ (K : Type) [OrderedField K], ∀ i < c.count,
    Same (K := K) (c.width depth) (values.row i) (c.image depth i)
  /-- The products of all of them with one vector, if there is a fast way to those. -/
  times : (w : Vec) →
    Option { all : Matrix // ∀ i < c.count, all.entry i 0 = values.dot (c.width depth) w i } :=
      fun _ => none

def PackedImages.evaluated {c : Subject} {depth} (images : PackedImages c c.count depth) :
    Option (Evaluated c depth) :=
  let ⟨P, X, holds⟩ := images
  let n := c.width depth
  (X.rows P n).attach.map fun ⟨values, found⟩ =>
    have same K [OrderedField K] i (hi : i < c.count) := (holds K).rows found hi
    ⟨values, same, fun w =>
      let plane := Matrix.ofVecs 1 n #[w]
      ((X.affine P n 1 plane (.of #[])).rows P 1).attach.map fun ⟨all, found⟩ =>
        ⟨all, fun i hi => eq_of_cast (K := Rat) <| by
          rw [Matrix.ofRat_entry, Matrix.ofRat_dot, Matrix.apply, dot_comm,
            ((holds Rat).affine _ _ _).rows found hi 0 (by omega)]
          simpa [vector, nth_eq, Rat.add_zero, Matrix.apply] using
            dot_congr (fun j hj => Matrix.row_ofVecs #[w] Nat.one_pos hj) (same Rat i hi).symm⟩⟩

def Subject.evaluated (c : Subject) (ordered : c.graph.Ordered) {n depth}
    (packed : Option (Thunk (Depths c c.count n))) (plain : c.Plain depth) :
    Evaluated c depth :=
  if input : depth = 0 then { values := c.points, same := by simp [input, image, Same.rfl] } else
  (packed.bind (·.get.get? depth) |>.bind (·.evaluated)).getD
    { values := .ofVecs c.count (c.width depth)
        (table c.count fun i => c.run 0 depth (c.points.dense (c.width 0) i))
      same K _ i hi j hj := by
        simpa [hi, hj, image] using
          c.run_spec ordered plain (c.points.same_dense (K := K) _ i) (by omega) j hj }

end Hullproof
