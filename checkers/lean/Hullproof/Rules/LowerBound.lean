import Hullproof.Rules.Hulls
/-! `lower_bound`: every DCHD follows one branch of the case split, to a leaf that counts its
parts. -/
namespace Hullproof.LowerBound
open Json
variable (c : Subject) (classes : List Nat) (together : List (List Nat))

/-- A DCHD, in some field, that keeps each list of `together` within one part. -/
def Admitted (K : Type) [OrderedField K] (part : Nat → Nat) : Prop :=
  IsDCHD (K := K) (c.width 0) c.count (c.image 0) c.labels.nth part ∧
    ∀ group ∈ together, ∀ i ∈ group, ∀ j ∈ group, part i = part j
def AtLeast (n : Nat) (part : Nat → Nat) : Prop :=
  ∃ rows : List Nat, n ≤ rows.length ∧ (∀ i ∈ rows, c.Has (.classes classes) i) ∧
    (rows.map part).Nodup

/-- Two lists of rows that no DCHD has within one part each. -/
abbrev Conflict := { sides : List Nat × List Nat // ∀ (K : Type) [FieldFor c.graph K] part,
  IsDCHD (K := K) (c.width 0) c.count (c.image 0) c.labels.nth part →
  (∀ i ∈ sides.1, ∀ j ∈ sides.1, part i = part j) →
  ¬ ∀ i ∈ sides.2, ∀ j ∈ sides.2, part i = part j }

def readConflict (json : Json) : Check (Conflict c) := do
  json.allow "first_point second_point"
  let x ← json.field "first_point" (readMean (c.width 0) c.count c.points)
  let y ← json.field "second_point" (readMean (c.width 0) c.count c.points)
  discard (c.classOf x.rows *> c.classOf y.rows)
  let a := x.rows.headD 0
  let b := y.rows.headD 0
  let ⟨h⟩ ← need (a ∈ x.rows ∧ b ∈ y.rows ∧ c.labels.nth a ≠ c.labels.nth b ∧
    (∀ i ∈ x.rows, i < c.count) ∧ ∀ i ∈ y.rows, i < c.count)
    "a conflict is within one class"
  let ⟨same⟩ ← need (Vec.dist2 (c.width 0) x.point y.point ≤ 0)
    "a conflict's combinations give different points"
  return ⟨(x.rows, y.rows), fun K _ part dchd one other => by
    obtain ⟨ha, hb, ne, xs, ys⟩ := h
    exact dchd a (xs a ha) b (ys b hb) ne x.point.val
      ((x.inside K).mono fun i hi => ⟨⟨xs i hi, one i hi a ha⟩, by simp [Subject.image, Same.rfl]⟩)
      (((y.inside K).mono fun i hi => ⟨⟨ys i hi, other i hi b hb⟩, by
        simp [Subject.image, Same.rfl]⟩).same
        (same_of_dist2 (by simpa using cast_le K same)))⟩

/-- The most parts that earlier claims force on one class. -/
def known (k : Nat) : List (Proved c) →
    { n // ∀ (K : Type) [FieldFor c.graph K] part,
      Admitted c together K part → AtLeast c [k] n part }
  | [] => let rows := (c.members (.classes [k])).take 1
    ⟨rows.length, fun _ _ part _ =>
        ⟨rows, Nat.le_refl _, fun i hi => Subject.mem_members.1 (List.mem_of_mem_take hi), by
      simp only [rows]; cases c.members (.classes [k]) <;> simp⟩⟩
  | fact :: facts =>
    let best := known k facts
    match fact with
    | ⟨.lowerBound [own] [] n, holds⟩ =>
      if h : own = k ∧ best.1 < n then
        ⟨n, fun K _ part admitted => h.1 ▸ holds K part admitted.1 nofun⟩ else best
    | _ => best

/-- The parts at a leaf, where `opened` has one row of each open part. -/
def counted (facts : List (Proved c)) (opened : List Nat) : (classes : List Nat) →
    Check { n // ∀ (K : Type) [FieldFor c.graph K] part,
    Admitted c together K part → (opened.map part).Nodup → AtLeast c classes n part }
  | [] => return ⟨0, fun _ _ _ _ _ => ⟨[], by simp⟩⟩
  | k :: rest => do
    let ⟨others, onOthers⟩ ← counted facts opened rest
    let ⟨fresh⟩ ← need (k ∉ rest) "a class is named twice"
    let own := opened.filter fun i => i < c.count ∧ c.labels.nth i = k
    let ⟨bound, onBound⟩ := known c together k facts
    return ⟨max own.length bound + others, fun K _ part admitted distinct => by
      obtain ⟨a, la, ha, da⟩ : AtLeast c [k] (max own.length bound) part := by
        rw [Nat.max_def]; split
        · exact onBound K part admitted
        · exact ⟨own, Nat.le_refl _, by
            simp +contextual [own, Subject.Has], distinct.sublist (List.filter_sublist.map _)⟩
      obtain ⟨b, lb, hb, db⟩ := onOthers K part admitted distinct
      simp only [Subject.Has, List.mem_singleton] at ha hb
      refine ⟨a ++ b, by simp; omega, by simp only [Subject.Has]; grind, ?_⟩
      rw [List.map_append, List.nodup_append]; refine ⟨da, db, ?_⟩
      simp only [List.mem_map]; rintro _ ⟨i, hi, rfl⟩ _ ⟨j, hj, rfl⟩ same
      have := admitted.1.label_eq (ha i hi).1 (hb j hj).1 same
      grind⟩

/-- Reads one subtree. `assigned` pairs rows with the row that opened their part. -/
def close (facts : List (Proved c)) (conflicts : Array (Conflict c)) (target : Nat) :
    (fuel : Nat) → (assigned : List (Nat × Nat)) → (opened : List Nat) → (tokens : List ByteArray) →
    Check { _rest : List ByteArray // ∀ (K : Type) [FieldFor c.graph K] part,
      Admitted c together K part → (∀ pair ∈ assigned, part pair.1 = part pair.2) →
      (opened.map part).Nodup → AtLeast c classes target part }
  | 0, _, _, _ | _, _, _, [] => throw "the split ends too soon"
  | fuel + 1, assigned, opened, token :: tokens => do
    if token == "n".toUTF8 then
      let ⟨n, h⟩ ← counted c together facts opened classes
      let ⟨enough⟩ ← need (target ≤ n) s!"a leaf counts only {n} parts"
      return ⟨tokens, fun K _ part admitted _ distinct =>
        let ⟨rows, length, rest⟩ := h K part admitted distinct
        ⟨rows, Nat.le_trans enough length, rest⟩⟩
    let i ← wholly readNat token 1
    if peek token 0 == 'c' then
      let some ⟨sides, conflict⟩ := conflicts[i]? | throw s!"there is no conflict {i}"
      let inOnePart (side : List Nat) : Test (∀ (K : Type) [FieldFor c.graph K] part,
          Admitted c together K part → (∀ pair ∈ assigned, part pair.1 = part pair.2) →
          ∀ i ∈ side, ∀ j ∈ side, part i = part j) := do
        let ⟨h⟩ ← need ((∀ i ∈ side, i = side.headD 0) ∨
          (∃ group ∈ together, ∀ i ∈ side, i ∈ group) ∨
          ∃ row ∈ opened, ∀ i ∈ side, (i, row) ∈ assigned)
          s!"a side of conflict {i} is not within one part"
        proved fun K _ part admitted same i hi j hj => by
          rcases h with h | ⟨group, hg, h⟩ | ⟨row, _, h⟩
          · rw [h i hi, h j hj]
          · exact admitted.2 group hg i (h i hi) j (h j hj)
          · exact (same _ (h i hi)).trans (same _ (h j hj)).symm
      let (⟨one⟩, ⟨other⟩) := (← inOnePart sides.1, ← inOnePart sides.2)
      return ⟨tokens, fun K _ part admitted same _ =>
        (conflict K part admitted.1 (one K part admitted same) (other K part admitted same)).elim⟩
    require (peek token 0 == 'r' && c.labels.nth i ∈ classes && assigned.all (·.1 != i))
      "a token of the split is not allowed there"
    let ⟨inside⟩ ← need (i < c.count ∧ ∀ row ∈ opened, row < c.count) s!"there is no row {i}"
    let own := (opened.filter (c.labels.nth · = c.labels.nth i)).toArray
    let ⟨tokens, joined⟩ ← loop own.size (fun n _ => ∀ k < n,
        ∀ (K : Type) [FieldFor c.graph K] part, Admitted c together K part →
        (∀ pair ∈ (i, own.nth k) :: assigned, part pair.1 = part pair.2) → (opened.map part).Nodup →
          AtLeast c classes target part)
      ⟨tokens, nofun⟩ fun n _ ⟨tokens, before⟩ => do
        let ⟨tokens, h⟩ ←
          close facts conflicts target fuel ((i, own.nth n) :: assigned) opened tokens
        return ⟨tokens, fun k hk => (Nat.lt_succ_iff_lt_or_eq.1 hk).elim (before k) (· ▸ h)⟩
    let ⟨tokens, alone⟩ ← close facts conflicts target fuel ((i, i) :: assigned)
      (opened ++ [i]) tokens
    return ⟨tokens, fun K _ part admitted same distinct => by
      by_cases h : ∃ row ∈ opened, part row = part i
      · obtain ⟨row, hr, e⟩ := h
        obtain ⟨k, hk, rfl⟩ := Array.getElem_of_mem (show row ∈ own by
          simpa [own, hr] using admitted.1.label_eq (inside.2 row hr) inside.1 e)
        exact joined k hk K part admitted (List.forall_mem_cons.2 ⟨by simp [nth_eq, hk, e], same⟩)
          distinct
      · exact alone K part admitted (List.forall_mem_cons.2 ⟨rfl, same⟩)
          (by simpa [List.nodup_append, distinct] using h)⟩

end LowerBound
open Json

def lowerBound : Rule := fun {c} given claim => do
  claim.allow "kind classes parts together conflicts split"
  let classes ← claim.field "classes" (distinct c.classes.size)
  let parts ← claim.field "parts" (between 1 c.count)
  let together := (← claim.field "together" (all (list c.count))).toList
  for group in together do
    require ((← c.classOf group) ∉ classes) "together has rows of a counted class"
  let conflicts ← claim.field "conflicts" (all (LowerBound.readConflict c))
  let tokens := (splitOn (← claim.field "split" bytes) ' ').toList
  let ⟨rest, h⟩ ←
    LowerBound.close c classes together given.facts conflicts parts (tokens.length + 1) [] [] tokens
  require rest.isEmpty "the split goes on after its end"
  return [⟨.lowerBound classes together parts, fun K _ part dchd kept =>
    h K part ⟨dchd, kept⟩ nofun (by simp)⟩]

end Hullproof
