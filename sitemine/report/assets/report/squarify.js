// After Bruls, Huizing and van Wijk, "Squarified Treemaps".
export function squarified(nodes, width, height) {
  const unit = (width * height) / nodes.reduce((sum, node) => sum + node.size, 0);
  const boxes = [];
  let [x, y] = [0, 0];
  while (boxes.length < nodes.length) {
    const isWide = width - x > height - y;
    const side = isWide ? height - y : width - x;
    const thickness = (row) => (row.reduce((sum, node) => sum + node.size, 0) * unit) / side;
    const worst = (row) => {
      const square = thickness(row) ** 2;
      return Math.max(
        ...row.map(({ size }) => Math.max(square / (size * unit), (size * unit) / square)),
      );
    };
    const row = [nodes[boxes.length]];
    for (const node of nodes.slice(boxes.length + 1)) {
      if (worst([...row, node]) > worst(row)) break;
      row.push(node);
    }
    const across = thickness(row);
    let along = 0;
    for (const node of row) {
      const length = (node.size * unit) / across;
      boxes.push(isWide ? [x, y + along, across, length] : [x + along, y, length, across]);
      along += length;
    }
    if (isWide) x += across;
    else y += across;
  }
  return boxes;
}
