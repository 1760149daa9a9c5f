//! Indices that differ between lanes, and what else can't be done for all lanes at once: that is done for each lane in
//! turn, or once for each descriptor.

use super::normalize::declare_temporary;
use super::widen::{Widener, any, complement, with_args};
use crate::ir::{Binary, Builtin, Expr, LaneOp, Op, StmtKind, Type};

fn current_lane() -> Expr {
    Expr::lanes(LaneOp::CurrentLane, vec![], Type::U32)
}

impl Widener<'_> {
    /// Assigns to a place that [`is_scattered`](Self::is_scattered).
    pub fn scatter(&mut self, place: &Expr, value: &Expr) {
        if self.can_pick(place) {
            let args = vec![self.mask.clone(), self.picked(place), self.value_as(value, true)];
            return self.push(StmtKind::Eval(Expr::lanes(LaneOp::Scatter, args, Type::Void)));
        }
        let args = vec![self.place_in_lane(place), current_lane(), self.in_lane(value)];
        let store = self.each_lane(Expr::lanes(LaneOp::Insert, args, Type::Void));
        self.push(StmtKind::Eval(store));
    }

    /// Reads an element that [`is_scattered`](Self::is_scattered).
    pub fn gather(&mut self, element: &Expr) -> Expr {
        if self.can_pick(element) {
            return Expr::lanes(LaneOp::Gather, vec![self.mask.clone(), self.picked(element)], element.ty).varying();
        }
        let scalar = self.in_lane(element);
        self.each_lane(scalar)
    }

    /// If lanes may pick different buffers or images from an array for this operation, does it once for each.
    pub fn on_each_descriptor(&mut self, expr: &Expr) -> Option<Expr> {
        let (Op::Memory { .. } | Op::Image(_), [descriptor, operands @ ..]) = (&expr.op, &expr.args[..]) else {
            return None;
        };
        let place = if descriptor.op == Op::ImageOf { &descriptor.args[0] } else { descriptor };
        if !(place.is_place() && self.is_scattered(place)) {
            return None;
        }
        let operands: Vec<_> = operands.iter().map(|operand| self.evaluate_now(operand)).collect();
        Some(self.collect_by_index(place, expr.ty, |place| {
            let descriptor =
                if descriptor.op == Op::ImageOf { with_args(descriptor, vec![place], false) } else { place };
            with_args(expr, [vec![descriptor], operands].concat(), false)
        }))
    }

    /// Whether the runtime can access this element for all lanes at once.
    fn can_pick(&self, element: &Expr) -> bool {
        let types = &self.facts.module().types;
        let mut steps = std::iter::successors(Some(element), |step| self.is_scattered(step).then(|| &step.args[0]));
        types.is_copy(element.ty) && steps.all(|step| step.ty == element.ty || types.part_count(step.ty).is_some())
    }

    /// The place for a `Gather` or a `Scatter`, with nothing left in it to compute.
    fn picked(&mut self, element: &Expr) -> Expr {
        let place = self.evaluate_indices(element);
        self.with_picked_indices(&place, 1)
    }

    fn with_picked_indices(&mut self, step: &Expr, mut stride: u32) -> Expr {
        if !self.is_scattered(step) {
            return self.value(step);
        }
        let (whole, mut rest) = (&step.args[0], Vec::new());
        if let Some(index) = step.args.get(1).map(|index| self.value(index)) {
            rest = if index.is_varying {
                let op = LaneOp::PickedIndex { stride, wraps: self.is_scattered(whole) };
                stride *= self.facts.module().types.part_count(whole.ty).expect("the caller has asked `can_pick`");
                vec![Expr::lanes(op, vec![index], Type::U32)]
            } else {
                vec![index, self.mask.clone()]
            };
        }
        let whole = self.with_picked_indices(whole, stride);
        let is_varying = whole.is_varying;
        with_args(step, [vec![whole], rest].concat(), is_varying)
    }

    /// Evaluates an operand now, and gives what stands for it in an expression that is still to be widened.
    fn evaluate_now(&mut self, operand: &Expr) -> Expr {
        if operand.as_literal().is_some() || operand.ty.is_handle() {
            return operand.clone();
        }
        let value = self.value(operand);
        self.snapshot(value)
    }

    fn evaluate_indices(&mut self, place: &Expr) -> Expr {
        let (Op::Part(_) | Op::Index { .. }, [whole, index @ ..]) = (&place.op, &place.args[..]) else {
            return if place.is_place() { place.clone() } else { self.evaluate_now(place) };
        };
        let mut args = vec![self.evaluate_indices(whole)];
        args.extend(index.iter().map(|index| self.evaluate_now(index)));
        with_args(place, args, false)
    }

    /// Evaluates `complete(place)` once for each index that occurs, and blends the results into one value.
    fn collect_by_index(&mut self, place: &Expr, ty: Type, complete: impl FnOnce(Expr) -> Expr) -> Expr {
        if ty == Type::Void {
            self.for_each_index(place, |this, place| this.evaluate(&complete(place)));
            return Expr::zero(Type::Void);
        }
        let result = self.variable(Expr::zero(ty).broadcast());
        self.for_each_index(place, |this, place| this.assign(&result, &complete(place), true));
        result
    }

    /// Pushes a loop over the values of the place's last varying index. `write` gets the place with
    /// the current value instead, and runs with the mask of the lanes that have it.
    fn for_each_index(&mut self, place: &Expr, write: impl FnOnce(&mut Self, Expr)) {
        let mut place = self.evaluate_indices(place);
        let mut step = &mut place;
        while !step.args.get(1).is_some_and(|index| self.facts.varies(index)) {
            step = &mut step.args[0];
        }
        let (indices, rest) = (step.args[1].clone(), self.variable(self.mask.clone()));
        let (label, outer) = (self.new_label(), std::mem::take(&mut self.out));

        step.args[1] = self.snapshot(Expr::lanes(LaneOp::FirstActive, vec![rest.clone(), indices.clone()], indices.ty));
        let equal =
            Expr::builtin(Builtin::Equal, vec![indices, step.args[1].clone().broadcast()], Type::BOOL).varying();
        let alike = self.snapshot(rest.clone().binary(Binary::And, equal));
        let mask = std::mem::replace(&mut self.mask, alike);
        write(self, place);
        let alike = std::mem::replace(&mut self.mask, mask);
        self.push(StmtKind::Assign(rest.clone(), rest.clone().binary(Binary::And, complement(alike))));
        self.push(StmtKind::when(any(&rest).not(), vec![StmtKind::Exit(label).at(self.at)]));

        let body = std::mem::replace(&mut self.out, outer);
        self.push(StmtKind::Loop { label, condition: None, body });
    }

    fn variable(&mut self, value: Expr) -> Expr {
        let variable = declare_temporary(value, &mut self.function, self.at, &mut self.out);
        self.function.locals[variable.as_local().expect("a temporary is a local")].mutable = true;
        variable
    }

    /// Whether lanes may reach different elements through this chain of `Part` and `Index`.
    pub fn is_scattered(&self, expr: &Expr) -> bool {
        match (&expr.op, &expr.args[..]) {
            (Op::Index { .. }, [whole, index]) => self.facts.varies(index) || self.is_scattered(whole),
            (Op::Part(_), [whole]) => self.is_scattered(whole),
            _ => false,
        }
    }

    fn each_lane(&mut self, scalar: Expr) -> Expr {
        let ty = scalar.ty;
        Expr::lanes(LaneOp::EachLane, vec![self.mask.clone(), scalar], ty).varying()
    }

    pub fn lane_by_lane(&mut self, expr: &Expr) -> Expr {
        let scalar = self.operation_in_lane(expr);
        self.each_lane(scalar)
    }

    fn operation_in_lane(&mut self, expr: &Expr) -> Expr {
        with_args(expr, expr.args.iter().map(|arg| self.in_lane(arg)).collect(), false)
    }

    /// The value in the current lane. Unless it is a place, it is computed for all lanes before the loop over them.
    fn in_lane(&mut self, expr: &Expr) -> Expr {
        if let Op::Literal(_) | Op::Workgroup | Op::Device | Op::ImageOf = expr.op {
            return self.operation_in_lane(expr);
        }
        let place = self.place_in_lane(expr);
        if place.is_varying { Expr::lanes(LaneOp::Extract, vec![place, current_lane()], expr.ty) } else { place }
    }

    /// The place that the current lane reaches. It is varying if its root is.
    fn place_in_lane(&mut self, expr: &Expr) -> Expr {
        match (&expr.op, &expr.args[..]) {
            (Op::Local(_) | Op::Global(_) | Op::Constant(_), _) => self.value(expr),
            (Op::Part(_) | Op::Index { .. }, [whole, index @ ..]) => {
                let mut args = vec![self.place_in_lane(whole)];
                args.extend(index.iter().map(|index| self.in_lane(index)));
                let is_varying = args[0].is_varying;
                with_args(expr, args, is_varying)
            }
            _ => {
                let value = self.value(expr);
                self.snapshot(value)
            }
        }
    }
}
