//! Finding a model's columns in a later table.

use formats::table::find_column;
use hashbrown::HashMap;

use super::{Column, Purpose, Role, Schema};

fn is_needed(column: &Column, purpose: Purpose) -> bool {
    column.role.is_feature() || column.role == Role::Label && purpose == Purpose::Labelled
}

pub(super) fn by_name(
    names: &[String],
    schema: &Schema,
    purpose: Purpose,
) -> Result<Vec<Option<usize>>, String> {
    // Columns that share a name are matched in their order.
    let mut exact: HashMap<&str, Vec<usize>> = HashMap::new();
    names.iter().enumerate().rev().for_each(|(at, name)| exact.entry(name).or_default().push(at));
    let position = |column: &Column| {
        let found = exact.get_mut(&*column.name).and_then(Vec::pop);
        let found = || found.map_or_else(|| find_column(names, &column.name), Ok);
        match column.role {
            Role::Weight if purpose == Purpose::Labelled => Ok(found().ok()),
            _ if is_needed(column, purpose) => found().map(Some),
            _ => Ok(None),
        }
    };
    schema.columns.iter().map(position).collect()
}

/// Rows to predict may lack the label's column.
pub(super) fn in_order(
    width: usize,
    schema: &Schema,
    purpose: Purpose,
) -> Result<Vec<Option<usize>>, String> {
    let all = schema.columns.len();
    let lacks_label = width + 1 == all && purpose == Purpose::Prediction;
    if width != all && !lacks_label {
        return Err(format!(
            "the model was trained on {all} columns with no header, and this has {width}"
        ));
    }
    let mut next = 0..;
    let position = |column: &Column| {
        let at = (!lacks_label || column.role != Role::Label).then(|| next.next()).flatten();
        at.filter(|&at| at < width && (is_needed(column, purpose) || purpose == Purpose::Labelled))
    };
    Ok(schema.columns.iter().map(position).collect())
}
