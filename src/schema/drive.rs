//! The link from a parameter to one field.

use super::{Kind, Rule, Schema, Value};
use crate::base::Str;

/// A parameter keeps its unit when a conversion scales a field that it drives, so the link takes on the scaling.
#[derive(Clone, Debug, PartialEq)]
pub struct Drive {
    /// The key of the parameter.
    pub parameter: Str,
    pub scale: f64,
    pub offset: f64,
}

impl Drive {
    pub fn of(value: &Value) -> Option<Self> {
        let number = |name, usual| match value.get(name) {
            Some(Value::Float(number)) => *number,
            Some(Value::Int(whole)) => *whole as f64,
            _ => usual,
        };
        let parameter = value.get("parameter").unwrap_or(value).as_text()?.clone();
        Some(Self { parameter, scale: number("scale", 1.0), offset: number("offset", 0.0) })
    }

    pub fn to_value(&self) -> Value {
        let (parameter, [scale, offset]) = (Value::Text(self.parameter.clone()), [self.scale, self.offset]);
        match self.scales() {
            true => {
                Value::map([("parameter", parameter), ("scale", Value::Float(scale)), ("offset", Value::Float(offset))])
            }
            false => parameter,
        }
    }

    fn scales(&self) -> bool {
        (self.scale, self.offset) != (1.0, 0.0)
    }

    pub(super) fn through(self, rule: &Rule) -> Self {
        Self { scale: self.scale * rule.scale, offset: self.offset * rule.scale + rule.offset, ..self }
    }

    /// What a field of this kind gets from the parameter's stored value. `None` if that does not fit.
    pub fn field_value(&self, schema: &Schema, kind: &Kind, argument: &Value) -> Option<Value> {
        let value = match argument {
            Value::Typed(typed) if *kind != Kind::Any => &typed.value,
            _ => argument,
        };
        Some(self.scaled(schema, kind, value, self.scale, self.offset)).filter(|value| schema.fits(kind, value))
    }

    /// The parameter's value that would give a field this one.
    pub fn parameter_value(&self, schema: &Schema, kind: &Kind, field: &Value) -> Value {
        self.scaled(schema, kind, field, 1.0 / self.scale, -self.offset / self.scale)
    }

    fn scaled(&self, schema: &Schema, kind: &Kind, value: &Value, scale: f64, offset: f64) -> Value {
        match self.scales() {
            true => schema.fitted(kind, &Rule { scale, offset, ..Rule::new("", "") }.scaled(value)),
            false => value.clone(),
        }
    }
}
