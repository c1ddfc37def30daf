//! Notes what is wrong with a document's values, and works out their places once reading is over.

use std::cell::{Cell, RefCell};
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::value::Value;
use super::{Refusal, limits};

/// More than a refusal lists, because faults are not found in the order of the file.
const MAX_FAULTY_VALUES: usize = 20 * limits::FAULTS;

#[derive(Default)]
pub(super) struct Causes {
    /// Keyed by the value's address, so that reading a sound file builds no paths.
    by_value: RefCell<FxHashMap<*const Value, Vec<String>>>,
    /// How many came after [`MAX_FAULTY_VALUES`] was reached.
    dropped: Cell<usize>,
}

impl Causes {
    pub fn record(&self, value: &Value, cause: String) {
        let mut by_value = self.by_value.borrow_mut();
        if by_value.len() == MAX_FAULTY_VALUES {
            self.dropped.set(self.dropped.get() + 1);
            return;
        }
        let causes = by_value.entry(value).or_default();
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }

    /// Each cause with its place under `root`, in the order of the file.
    pub fn refusal(&self, file: &str, root: &Value) -> Refusal {
        let mut refusal = Refusal::default();
        if !self.by_value.borrow().is_empty() {
            self.gather(file, root, &mut String::new(), &mut refusal);
        }
        refusal.unlisted += self.dropped.get();
        refusal
    }

    /// Adds the causes of `value` and of all inside it. `path` leads to `value`, as in `units[3].name`.
    fn gather(&self, file: &str, value: &Value, path: &mut String, refusal: &mut Refusal) {
        if let Some(causes) = self.by_value.borrow().get(&std::ptr::from_ref(value)) {
            for cause in causes {
                refusal.add(file, &path, cause);
            }
        }
        let length = path.len();
        match value {
            Value::List(items) => {
                for (index, item) in items.iter().enumerate() {
                    let _ = write!(path, "[{index}]");
                    self.gather(file, item, path, refusal);
                    path.truncate(length);
                }
            }
            Value::Object(fields) => {
                let dot = if path.is_empty() { "" } else { "." };
                for (name, field) in fields {
                    let _ = write!(path, "{dot}{name:.60}");
                    self.gather(file, field, path, refusal);
                    path.truncate(length);
                }
            }
            _ => {}
        }
    }
}
